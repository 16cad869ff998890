package io.lanner.cli.support;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** A command that works on a data directory, and takes no URL. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public abstract class DirectoryCommand extends PrintingCommand {
    static final String VARIABLE = "LANNER_DATA";
    static final String DESCRIPTION = "The queue manager's data directory. Default: the variable " + VARIABLE + ".";

    @Option(
            names = "--data",
            required = true,
            defaultValue = "${env:" + VARIABLE + "}",
            paramLabel = "DIR",
            description = DESCRIPTION)
    private Path directory;

    protected final Path directory() {
        return directory;
    }
}
