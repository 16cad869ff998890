package io.lanner.it.micro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.it.server.AppServer;
import io.lanner.it.server.OrderService;
import io.lanner.it.server.PayaraMicro;
import io.lanner.it.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example on Payara Micro, set up by the manual's commands. */
class PayaraMicroIT {
    private static final int HTTP = 8090;

    private final int port = HTTP + AppServer.freeOffset(HTTP);

    @TempDir
    Path directory;

    @Test
    void ordersAreBooked() throws Exception {
        try (ServerProcess micro = start("--rootdir", directory.resolve("root").toString())) {
            micro.awaitOutput("ready in");
            OrderService orders = new OrderService(port);

            assertEquals(202, orders.place("bells"));

            assertEquals(List.of("bells"), orders.awaitBooked(1));
            assertTrue(Files.isDirectory(directory.resolve("root/lanner/store")));
        }
    }

    @Test
    void aTemporaryRootDirectoryIsRefused() throws Exception {
        try (ServerProcess micro = start()) {
            micro.awaitOutput("is a temporary directory");
        }
    }

    private ServerProcess start(String... options) throws IOException {
        Files.copy(AppServer.ADAPTER, directory.resolve("lanner.rar"));
        Files.copy(OrderService.WAR, directory.resolve("orders.war"));
        PayaraMicro micro = new PayaraMicro(Path.of("target/payara-micro.jar"), directory, port);
        micro.configure();
        return new ServerProcess(
                micro.command(Path.of(System.getProperty("java.home")), List.of(), options),
                Path.of("target", "micro-" + options.length + ".log"));
    }
}
