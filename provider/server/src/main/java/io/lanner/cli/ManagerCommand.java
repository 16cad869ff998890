package io.lanner.cli;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that works on one queue manager, and prints for people or as JSON. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ManagerCommand implements Callable<Integer> {
    @Spec
    private CommandLine.Model.CommandSpec spec;

    @ArgGroup(multiplicity = "1")
    private Target target;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Override
    public final Integer call() throws IOException {
        try (QueueManager manager = Lanner.connect(target.url != null ? target.url : "embedded:" + target.data)) {
            return run(manager);
        }
    }

    abstract int run(QueueManager manager) throws IOException;

    /** Prints one form of the result, and fails if it could not be written. */
    final void print(String forPeople, Object forScripts) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.println(json ? Views.json(forScripts) : forPeople);
        if (out.checkError()) {
            throw new IOException("Cannot write to standard output.");
        }
    }

    final void warn(String warning) {
        spec.commandLine().getErr().println(warning);
    }

    final int refuse(String reason) {
        warn(reason);
        return Main.REFUSED;
    }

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
