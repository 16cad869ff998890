package io.lanner.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a command of the built jar did, in a process of its own. */
record Result(int exitCode, String out, String err) {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String JAR = System.getProperty("lanner.jar");

    static List<String> command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1", "-jar", JAR));
        command.addAll(List.of(arguments));
        return command;
    }

    static Result lanner(Path data, String... arguments) throws IOException, InterruptedException {
        List<String> command = command(arguments);
        command.addAll(List.of("--data", data.toString()));
        return of(command);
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
