package io.lanner.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A server's process, which ends with this JVM at the latest. */
public final class ServerProcess implements AutoCloseable {
    private final Process process;
    private final Path output;
    private final Thread killAtExit = new Thread(this::kill);

    public ServerProcess(ProcessBuilder command, Path output) throws IOException {
        this.output = output;
        this.process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(killAtExit);
    }

    public String output() throws IOException {
        return new String(Files.readAllBytes(output), UTF_8);
    }

    public void awaitOutput(String text) {
        await("'" + text + "' in " + output)
                .atMost(AppServer.PATIENCE)
                .failFast("The server ended; see " + output, () -> !process.isAlive())
                .until(() -> output().contains(text));
    }

    /** Runs a command to its end, throws unless it succeeds, and returns what it printed. */
    public static String run(ProcessBuilder command) throws IOException {
        Process process = command.redirectErrorStream(true).start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command.command() + " failed: " + printed);
        }
        return printed;
    }

    public void awaitExit() {
        await("the end of the server; see " + output).atMost(AppServer.PATIENCE).until(() -> !process.isAlive());
    }

    /** Returns the process at the end of the chain of launchers. */
    ProcessHandle innermost() {
        return process.descendants()
                .filter(descendant -> descendant.children().findAny().isEmpty())
                .findFirst()
                .orElse(process.toHandle());
    }

    /** Ends the process as a crash would. */
    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(killAtExit);
    }

    private void kill() {
        // The launcher goes first, or it would start the server again.
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
