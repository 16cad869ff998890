package io.lanner.cli;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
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
        try (QueueManager manager = Lanner.connect(target.url != null ? target.url : "embedded:" + target.data)) {
            return run(manager);
        }
    }

    abstract int run(QueueManager manager) throws IOException;

    static final class Target {
        @Option(names = "--data", paramLabel = "DIR", description = "The queue manager's data directory.")
        private @Nullable Path data;

        @Option(
                names = "--url",
                paramLabel = "URL",
                description = "The queue manager's URL, such as embedded:DIR?autoCreate=true.")
        private @Nullable String url;
    }
}
