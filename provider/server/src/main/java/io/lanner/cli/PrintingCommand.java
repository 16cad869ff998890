package io.lanner.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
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

    final void warn(String warning) {
        spec.commandLine().getErr().println(warning);
    }

    final int refuse(String reason) {
        warn(reason);
        return Main.REFUSED;
    }
}
