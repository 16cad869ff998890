package io.lanner.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a command of the built jar did, in a process of its own. */
record Result(int exitCode, String out, String err) {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String JAR = System.getProperty("lanner.jar");

    static List<String> command(String... arguments) {
        // The quick compiler starts sooner, but takes three times as long over a password's hash.
        boolean hashes = Stream.of(arguments).anyMatch(Set.of("user", "serve")::contains);
        List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=" + (hashes ? 4 : 1), "-jar", JAR));
        command.addAll(List.of(arguments));
        return command;
    }

    static Result lanner(Path data, String... arguments) throws IOException, InterruptedException {
        List<String> command = command(arguments);
        command.addAll(List.of("--data", data.toString()));
        return of(command);
    }

    /** Runs a command without the cost of a process. */
    static Result inThisJvm(Path data, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--data", data.toString()))
                        .toArray(String[]::new));
        return new Result(exitCode, out.toString().strip(), err.toString().strip());
    }

    static Result of(List<String> command) throws IOException, InterruptedException {
        return of(new ProcessBuilder(command));
    }

    static Result of(ProcessBuilder command) throws IOException, InterruptedException {
        Process process = command.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
        return new Result(process.waitFor(), out, err);
    }
}
