package io.lanner.cli.support;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The data directory of a command that takes no URL. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DataOption {
    static final String VARIABLE = "LANNER_DATA";
    static final String DESCRIPTION = "The queue manager's data directory. Default: the variable " + VARIABLE + ".";

    @Option(
            names = "--data",
            required = true,
            defaultValue = "${env:" + VARIABLE + "}",
            paramLabel = "DIR",
            description = DESCRIPTION)
    private Path directory;

    public Path directory() {
        return directory;
    }
}
