package io.lanner.install.common;

import io.lanner.store.file.Directories;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A private temporary directory, in which a server's tools run. */
public final class Workspace implements AutoCloseable {
    /** As long as Payara's own tool waits for a domain to start. */
    public static final Duration TIMEOUT = Duration.ofMinutes(10);

    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final boolean WINDOWS = File.separatorChar == '\\';
    private static final int MAX_REASON_LENGTH = 600;

    /** A tool runs for a second or two, which is too short for the optimizing compiler to pay. */
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final Path directory = Files.createTempDirectory("lanner-install-");

    public Workspace() throws IOException {}

    public static String script(Path home, String unix, String windows) {
        return home.resolve("bin").resolve(WINDOWS ? windows : unix).toString();
    }

    public Path file(String name) {
        return directory.resolve(name);
    }

    /**
     * Runs a tool to its end, and returns what it printed.
     *
     * @param purpose completes "Cannot"
     * @param optionsVariable the variable from which the tool's script takes options for its JVM
     */
    public String run(String purpose, List<String> command, String optionsVariable) throws IOException {
        return run(purpose, command, optionsVariable, Optional.empty());
    }

    /** Does the same, but does not let the tool wait for a server whose process has ended. */
    public String run(String purpose, List<String> command, String optionsVariable, Optional<ProcessHandle> server)
            throws IOException {
        // Not a pipe, which a server that the tool starts would keep open.
        Path output = file("output");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Map<String, String> environment = builder.environment();
        environment.putIfAbsent(optionsVariable, QUICK_START);
        environment.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        environment.putIfAbsent("AS_JAVA", System.getProperty("java.home"));
        environment.put("NOPAUSE", "true");
        // It may name another installation, whose modules WildFly's script would then use.
        environment.remove("JBOSS_HOME");

        int exitCode = await(builder.start(), purpose, server);
        String printed = new String(Files.readAllBytes(output), Charset.defaultCharset());
        if (exitCode != 0) {
            throw failure(purpose, printed);
        }
        return printed;
    }

    /** Puts what a server said on one line. */
    public static IOException failure(String purpose, String reason) {
        String line = reason.strip().replaceAll("\\s+", " ");
        String brief = line.length() > MAX_REASON_LENGTH ? line.substring(0, MAX_REASON_LENGTH) + "..." : line;
        return new IOException("Cannot " + purpose + ". " + brief);
    }

    @Override
    public void close() throws IOException {
        Directories.delete(directory);
    }

    private static int await(Process tool, String purpose, Optional<ProcessHandle> server) throws IOException {
        try {
            tool.getOutputStream().close();
            for (long waited = 1; !tool.waitFor(1, TimeUnit.SECONDS); waited++) {
                if (server.isPresent() && !server.get().isAlive()) {
                    throw failure(purpose, "The server has ended. See its log.");
                }
                if (waited >= TIMEOUT.toSeconds()) {
                    throw failure(purpose, "The server's tool did not end within " + TIMEOUT.toMinutes() + " minutes.");
                }
            }
            return tool.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(purpose, "Interrupted.");
        } finally {
            tool.destroy();
        }
    }
}
