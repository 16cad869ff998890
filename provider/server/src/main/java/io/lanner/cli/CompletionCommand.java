package io.lanner.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Spec;

/** {@code completion}. */
@Command(
        name = "completion",
        description = "Prints a script for bash or zsh that defines the command 'lanner' and completes its arguments.",
        footer = "%nExample: source <(java -jar lanner.jar completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Callable<Integer> {
    private static final String NAME = "lanner";

    @Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public Integer call() {
        String jar =
                Path.of(System.getProperty("java.class.path")).toAbsolutePath().toString();
        PrintWriter out = spec.commandLine().getOut();
        out.println(AutoComplete.bash(NAME, spec.root().commandLine()));
        out.println(NAME + "() { java -jar '" + jar.replace("'", "'\\''") + "' \"$@\"; }");
        return 0;
    }
}
