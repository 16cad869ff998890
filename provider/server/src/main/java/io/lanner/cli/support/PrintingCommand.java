package io.lanner.cli.support;

import io.lanner.view.Views;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command that prints for people or as JSON. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class PrintingCommand implements Callable<Integer> {
    /** The exit code of a command that was refused, or has failed. */
    public static final int REFUSED = 1;

    @Spec
    private CommandLine.Model.CommandSpec spec;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    /** Prints one form of the result, and fails if it could not be written. */
    protected final void print(String forPeople, Object forScripts) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.println(json ? Views.json(forScripts) : forPeople);
        if (out.checkError()) {
            throw new IOException("Cannot write to standard output.");
        }
    }

    protected final boolean printsJson() {
        return json;
    }

    protected final void warn(String warning) {
        spec.commandLine().getErr().println(Table.plain(warning));
    }

    protected final Progress progress(LongFunction<String> wording) {
        return new Progress(this::warn, wording);
    }

    protected final CommandLine.ParameterException wrongUsage(String why) {
        return new CommandLine.ParameterException(spec.commandLine(), why);
    }

    protected final int refuse(String reason) {
        warn(reason);
        return REFUSED;
    }
}
