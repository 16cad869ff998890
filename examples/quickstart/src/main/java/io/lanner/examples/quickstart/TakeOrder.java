package io.lanner.examples.quickstart;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import java.util.concurrent.CompletableFuture;

/** Receives the order that {@link SendOrder} has left, through the MSMQ-style API. */
public final class TakeOrder {
    private TakeOrder() {}

    public static void main(String[] args) {
        try (QueueManager manager = Lanner.connect("embedded:data")) {
            CompletableFuture<ReceivedMessage> next =
                    manager.open("orders", Access.RECEIVE).readAsync(Read.receive());
            System.out.println(next.join().text());
        }
    }
}
