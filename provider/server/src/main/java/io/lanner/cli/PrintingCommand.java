package io.lanner.cli;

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
abstract class PrintingCommand implements Callable<Integer> {
    @Spec
    private CommandLine.Model.CommandSpec spec;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    /** Prints one form of the result, and fails if it could not be written. */
    final void print(String forPeople, Object forScripts) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.println(json ? Views.json(forScripts) : forPeople);
        if (out.checkError()) {
            throw new IOException("Cannot write to standard output.");
        }
    }

    final boolean printsJson() {
        return json;
    }

    final void warn(String warning) {
        spec.commandLine().getErr().println(Table.plain(warning));
    }

    final Progress progress(LongFunction<String> wording) {
        return new Progress(this::warn, wording);
    }

    final CommandLine.ParameterException wrongUsage(String why) {
        return new CommandLine.ParameterException(spec.commandLine(), why);
    }

    final int refuse(String reason) {
        warn(reason);
        return Main.REFUSED;
    }
}
