package io.lanner.cli;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.network.RemoteUrl;
import io.lanner.spi.Manager;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** A command that works on one queue manager. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ManagerCommand extends PrintingCommand {
    @ArgGroup(multiplicity = "1")
    private Target target;

    @Override
    public final Integer call() throws IOException {

        // Held first, so that the manager neither listens nor forwards for the moment that it runs.
        try (Manager held =
                        target.data == null ? null : EmbeddedManagers.open(target.data, EmbeddedManagers.Role.COMMAND);
                QueueManager manager = Lanner.connect(target.url != null ? target.url : "embedded:" + target.data)) {
            return run(manager);
        }
    }

    abstract int run(QueueManager manager) throws IOException;

    /** Tells whether the queue manager outlives this command. */
    final boolean isRemote() {
        return target.url != null && RemoteUrl.isRemote(target.url.strip());
    }

    static final class Target {
        @Option(names = "--data", paramLabel = "DIR", description = "The queue manager's data directory.")
        private @Nullable Path data;

        @Option(
                names = "--url",
                paramLabel = "URL",
                description = "The queue manager's URL, such as 'lanner://HOST?user=NAME&password=SECRET'.")
        private @Nullable String url;
    }
}
