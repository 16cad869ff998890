package io.lanner.it.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A JVM on this one's class path. Its main method must call {@link Lifeline#hold}, which bounds every wait here. */
public final class ChildJvm implements AutoCloseable {
    private static final int KILLED = 128 + 9;

    private final Process process;
    private final BufferedReader output;
    private final Path errors;

    /** Starts the JVM, with its standard error going to the given file. */
    public ChildJvm(List<String> options, String mainClass, List<?> arguments, Path errors) throws IOException {
        this(List.of(), options, mainClass, arguments, errors);
    }

    /** Does the same by way of a command that takes the JVM's command line as its last arguments, and is replaced by it. */
    public ChildJvm(List<String> launcher, List<String> options, String mainClass, List<?> arguments, Path errors)
            throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // A killed JVM would leave its file of counters behind.
        command.add("-XX:-UsePerfData");
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        arguments.forEach(argument -> command.add(argument.toString()));
        this.errors = errors;
        this.process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        this.output = process.inputReader(UTF_8);
    }

    /** Returns the next line that it printed, or null once it has ended. */
    public @Nullable String readLine() throws IOException {
        return output.readLine();
    }

    /** Sends SIGKILL, and fails if the JVM had ended by itself. What it printed can still be read. */
    public void kill() throws IOException, InterruptedException {
        // Process.destroyForcibly would also close the pipe, and lose the last lines.
        process.toHandle().destroyForcibly();
        expectExit(KILLED);
    }

    /** Sends SIGTERM, which lets its shutdown hooks run, and waits for it to end. */
    public void terminate() {
        process.toHandle().destroy();
        process.onExit().orTimeout(2, TimeUnit.MINUTES).join();
    }

    /** Sends SIGSTOP or SIGCONT. */
    public void setPaused(boolean paused) throws IOException, InterruptedException {
        // The shell's own command, as a small system has no program of that name.
        int code = new ProcessBuilder("sh", "-c", "kill -" + (paused ? "STOP " : "CONT ") + process.pid())
                .start()
                .waitFor();
        if (code != 0) {
            throw new AssertionError("The child JVM has ended:\n" + errors());
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public int awaitExit() throws InterruptedException {
        return process.waitFor();
    }

    public void expectExit(int expected) throws IOException, InterruptedException {
        int code = awaitExit();
        if (code != expected) {
            throw new AssertionError("The child JVM ended with code " + code + ":\n" + errors());
        }
    }

    public String errors() throws IOException {
        return new String(Files.readAllBytes(errors), UTF_8);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
