package io.lanner.cli;

import static java.util.Objects.requireNonNull;

import io.lanner.api.QueueManager;
import io.lanner.client.Operator;
import io.lanner.support.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on one queue manager. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ManagerCommand extends PrintingCommand {
    @Option(names = "--data", paramLabel = "DIR", description = DataOption.DESCRIPTION)
    private @Nullable Path data;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Or its URL, such as 'lanner://HOST?user=NAME&password=SECRET'. Default: the variable LANNER_URL.")
    private @Nullable String url;

    private Target target;

    @Override
    public final Integer call() throws IOException {
        if (data == null && url == null) {
            data = Variables.get(System.getenv(), DataOption.VARIABLE)
                    .map(Path::of)
                    .orElse(null);
            url = data != null ? null : Variables.url(System.getenv()).orElse(null);
        }
        if ((data == null) == (url == null)) {
            throw wrongUsage("Give either --data DIR or --url URL.");
        }
        try (Target opened = data != null ? open(data) : Target.at(requireNonNull(url))) {
            target = opened;
            return run(opened.manager());
        }
    }

    abstract int run(QueueManager manager) throws IOException;

    /** Opens a data directory, which is created if it is missing. */
    Target open(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            warn("Creating the data directory " + directory + ".");
        }
        return Target.in(directory);
    }

    final Operator operator() {
        return new Operator(target.manager());
    }

    /** Tells whether the queue manager outlives this command. */
    final boolean isRunning() {
        return target.isRunning();
    }

    final Optional<Path> directory() {
        return Optional.ofNullable(data);
    }
}
