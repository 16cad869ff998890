package io.lanner.it.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code lanner.jar serve} on a loopback port. */
public final class ManagerProcess implements AutoCloseable {
    public static final String USER = "server";

    /** Every user's password. */
    public static final String PASSWORD = "hood-and-jesses";

    private final Path data;
    private final int port;
    private ServerProcess process;

    /** Prepares a data directory, and does not start. */
    public ManagerProcess(Path data, int port, String settings) throws IOException {
        this.data = Files.createDirectories(data);
        this.port = port;
        Files.writeString(data.resolve("lanner.properties"), "listen=127.0.0.1:" + port + "\n" + settings);
    }

    public static String url(int... ports) {
        return IntStream.of(ports)
                .mapToObj(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining(",", "lanner://", "?user=" + USER + "&password=" + PASSWORD));
    }

    /** Adds a user to a queue manager that is not running. */
    public static void addUser(Path data, String user, String... options) throws IOException {
        ProcessBuilder command = lanner("user", "add", user, "--data", data.toString());
        command.command().addAll(List.of(options));
        command.environment().put("LANNER_NEW_PASSWORD", PASSWORD);
        ServerProcess.run(command);
    }

    public String url() {
        return url(port);
    }

    public Path data() {
        return data;
    }

    public void start() throws IOException {
        process = new ServerProcess(
                lanner("serve", "--data", data.toString()), data.resolveSibling(data.getFileName() + ".log"));
        process.awaitOutput("is ready");
    }

    /** Ends it as a crash would. */
    public void kill() {
        if (process != null) {
            process.close();
            process = null;
        }
    }

    @Override
    public void close() {
        kill();
    }

    static ProcessBuilder lanner(String... arguments) {
        return new ProcessBuilder(LannerJar.BUILT.command(arguments));
    }
}
