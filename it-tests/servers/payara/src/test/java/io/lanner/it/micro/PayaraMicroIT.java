package io.lanner.it.micro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.lanner.it.server.AppServer;
import io.lanner.it.server.Manual;
import io.lanner.it.server.OrderService;
import io.lanner.it.server.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example on Payara Micro, set up by the manual's commands. */
class PayaraMicroIT {
    private static final String PAGE = "docs/other-servers.md";
    private static final int HTTP = 8090;
    private static final String LOOPBACK_ONLY = """
            set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=127.0.0.1
            """;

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
        Path before = Files.writeString(directory.resolve("preboot"), LOOPBACK_ONLY);
        Path after = Files.writeString(directory.resolve("postboot"), Manual.blockAfter(PAGE, "the file `postboot`"));
        Files.writeString(directory.resolve("web.xml"), Manual.blockAfter(PAGE, "This is `web.xml`"));
        Files.copy(AppServer.ADAPTER, directory.resolve("lanner.rar"));
        Files.copy(OrderService.WAR, directory.resolve("orders.war"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + directory,
                "-Dh2.bindAddress=127.0.0.1",
                "-jar",
                Path.of("target/payara-micro.jar").toAbsolutePath().toString(),
                "--disablephonehome",
                "--nohazelcast",
                "--port",
                Integer.toString(port),
                "--prebootcommandfile",
                before.toString(),
                "--postbootcommandfile",
                after.toString()));
        command.addAll(1, AppServer.QUICK_START);
        command.addAll(List.of(options));
        Path log = Path.of("target", "micro-" + options.length + ".log");
        return new ServerProcess(new ProcessBuilder(command).directory(directory.toFile()), log);
    }
}
