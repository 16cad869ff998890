package io.lanner.examples.forwarding;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Grant;
import io.lanner.api.Message;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueManager;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Right;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A shop sends an order while its warehouse is down, restarts, and the order arrives when the warehouse is back. */
public final class OutageExample {
    private static final String ORDERS = "warehouse\\private$\\orders";

    private OutageExample() {}

    /** Takes the warehouse's port, which is 18020 by default. */
    public static void main(String[] args) throws IOException {
        String address = "127.0.0.1:" + (args.length > 0 ? args[0] : "18020");
        String password = UUID.randomUUID().toString();
        String warehouseUrl = machine("name=warehouse", "listen=" + address, "queue.orders.quota=1024");
        String shopUrl =
                machine("name=shop", "peer.warehouse.url=lanner://" + address + "?user=shop&password=" + password);

        try (QueueManager warehouse = Lanner.connect(warehouseUrl)) {
            warehouse.addUser("shop", password, List.of(new Grant(Right.SEND, "orders")));
        }
        System.out.println("The warehouse is down");

        try (QueueManager shop = Lanner.connect(shopUrl)) {
            shop.open(ORDERS, Access.SEND).send(Message.of("a leather hood"));
            System.out.println("The shop has sent an order, and restarts");
        }

        try (QueueManager shop = Lanner.connect(shopUrl)) {
            OutgoingInfo outgoing = shop.outgoing().get(0);
            System.out.println(outgoing.messages() + " " + outgoing.state() + " for " + outgoing.name());

            try (QueueManager warehouse = Lanner.connect(warehouseUrl)) {
                ReceivedMessage order = warehouse
                        .open("orders", Access.RECEIVE)
                        .receive(Duration.ofMinutes(1))
                        .orElseThrow();
                System.out.println("The warehouse is back, and receives " + order.text());
            }
        }
    }

    /** Makes a data directory with settings, and returns its URL. */
    private static String machine(String... settings) throws IOException {
        Path directory = Files.createTempDirectory("lanner-example");
        Files.write(directory.resolve("lanner.properties"), List.of(settings));
        return "embedded:" + directory;
    }
}
