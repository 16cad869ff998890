package io.lanner.cli;

import io.lanner.embedded.EmbeddedManagers;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import io.lanner.support.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code serve}. */
@Command(
        name = "serve",
        description = "Runs a queue manager for remote clients and peers, until the process is stopped.",
        footer =
                "%nIt listens on 127.0.0.1:18010 unless lanner.properties sets listen.%nExample: lanner.jar serve --data data")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ServeCommand extends PrintingCommand {
    @Option(names = "--data", required = true, paramLabel = "DIR", description = "The queue manager's data directory.")
    private Path data;

    @Override
    public Integer call() throws IOException {
        try (Manager manager = EmbeddedManagers.open(data, EmbeddedManagers.Role.SERVER);
                Port port = manager.connect(null)) {
            Runtime.getRuntime().addShutdownHook(Threads.daemon("shutdown", manager::close));
            if (Threads.await(port.users().list()).isEmpty()) {
                warn("There are no users, so no one can connect. Stop this, and run 'lanner.jar user add'.");
            }
            String name = Threads.await(port.describeManager()).name();
            print("Queue manager " + name + " is ready.", Map.of("ready", true, "name", name));
            // It ends only by failing: when the store does, or as the process is stopped.
            Threads.await(port.watch());
        }
        return 0;
    }
}
