package io.lanner.cli.support;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Values;
import io.lanner.support.Variables;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The data directory or the URL of the queue manager that a command works on. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TargetOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandLine.Model.CommandSpec command;

    @Option(names = "--data", paramLabel = "DIR", description = DirectoryCommand.DESCRIPTION)
    private @Nullable Path data;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "Or its URL, such as 'lanner://HOST?user=NAME&password=SECRET'. Default: the variable LANNER_URL.")
    private @Nullable String url;

    /** Returns nothing if there is a URL instead. */
    public Optional<Path> directory() {
        settle();
        return Optional.ofNullable(data);
    }

    public String url() {
        settle();
        return requireNonNull(url);
    }

    private void settle() {
        if (data == null && url == null) {
            data = Variables.get(System.getenv(), DirectoryCommand.VARIABLE)
                    .map(TargetOptions::path)
                    .orElse(null);
            url = data != null ? null : Variables.url(System.getenv()).orElse(null);
        }
        if ((data == null) == (url == null)) {
            throw new CommandLine.ParameterException(command.commandLine(), "Give either --data DIR or --url URL.");
        }
    }

    /** Refuses a path that this JVM cannot name exactly. */
    public static Path path(String text) {
        return Values.exactPath("The path", text, Path.of(""));
    }
}
