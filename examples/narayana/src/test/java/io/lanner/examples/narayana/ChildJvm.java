package io.lanner.examples.narayana;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program in a JVM of its own, in which Narayana's recovery takes seconds instead of minutes. */
final class ChildJvm implements AutoCloseable {
    private static final List<String> OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-DRecoveryEnvironmentBean.periodicRecoveryPeriod=1",
            "-DRecoveryEnvironmentBean.recoveryBackoffPeriod=1",
            "-DJTAEnvironmentBean.orphanSafetyInterval=500");

    private final Path output;
    private final Process process;

    /** Gives the program the directory as its first argument. */
    ChildJvm(Class<?> program, Path directory, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.addAll(List.of("-classpath", System.getProperty("java.class.path")));
        command.addAll(List.of(program.getName(), directory.toString()));
        command.addAll(List.of(arguments));
        output = directory.resolve(program.getSimpleName() + ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    void assertExitsWith(int status) throws IOException, InterruptedException {
        boolean exited = process.waitFor(2, MINUTES);
        assertThat(exited).as("exited, after printing: %s", output()).isTrue();
        assertThat(process.exitValue())
                .as("status, after printing: %s", output())
                .isEqualTo(status);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String output() throws IOException {
        return Files.readString(output);
    }
}
