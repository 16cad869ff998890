package io.lanner.it.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Grant;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.cli.Main;
import io.lanner.it.child.ChildJvm;
import io.lanner.it.child.DataFiles;
import io.lanner.it.child.Lifeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** A {@code serve} process on loopback, with a new data directory. */
final class Server implements AutoCloseable {
    static final String BYSTANDER = "bystander";
    static final String NEIGHBOUR = "neighbour";
    static final String PASSWORD = "open-sesame";

    private static final List<String> QUEUES = List.of(
            "bystander",
            "bystander.transacted",
            "express",
            "express.large",
            "bulk",
            "unacknowledged",
            "backlog",
            "leaks",
            "large",
            "sockets",
            "selected",
            "replies");

    private static final String SETTINGS = """
            listen=127.0.0.1:%d
            http=127.0.0.1:0
            maxMessageSize=131072
            queue.outage.maxDeliveries=0
            topic.prices.label=prices
            """;

    private final Path directory;
    private final Path data;
    private final String heap;
    private final int port;
    private ChildJvm process;
    private int starts;

    Server(Path directory, String heap) throws IOException {
        this.directory = directory;
        this.data = directory.resolve("data");
        this.heap = heap;
        DataFiles.delete(directory);
        Files.createDirectories(data);
        try (QueueManager manager = Lanner.connect("embedded:" + data)) {
            manager.addUser(BYSTANDER, PASSWORD, Grant.DEFAULT);
            manager.addUser(NEIGHBOUR, PASSWORD, Grant.EVERYTHING);
            QUEUES.forEach(manager::create);
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
        Files.writeString(data.resolve("lanner.properties"), SETTINGS.formatted(port));
        this.process = start(List.of());
    }

    int port() {
        return port;
    }

    String url(String user, String password) {
        return "lanner://127.0.0.1:" + port + "?user=" + user + "&password=" + password;
    }

    /** Starts it again in the same heap, with its own limit on descriptors if one is given. */
    void killAndRestart(OptionalInt descriptors) throws IOException, InterruptedException {
        assertSound();
        process.kill();
        process = start(
                descriptors.isEmpty()
                        ? List.of()
                        : List.of("sh", "-c", "ulimit -n " + descriptors.getAsInt() + "; exec \"$@\"", "sh"));
    }

    void assertSound() throws IOException {
        assertThat(process.isAlive())
                .as("The server is alive. Its log:%n%s", process.errors())
                .isTrue();
        assertThat(process.errors()).doesNotContain("OutOfMemoryError", "SEVERE");
    }

    /** Returns what {@code doctor} prints. */
    String doctor() throws IOException {
        StringBuilder findings = new StringBuilder();
        try (ChildJvm doctor = command(List.of(), "-XX:TieredStopAtLevel=1", "doctor", "doctor.log")) {
            for (String line = doctor.readLine(); line != null; line = doctor.readLine()) {
                findings.append(line).append('\n');
            }
        }
        return findings.toString();
    }

    /** Removes what a neighbour has left. */
    void purge() {
        try (QueueManager manager = Lanner.connect(url(NEIGHBOUR, PASSWORD))) {
            for (String name : QUEUES) {
                try (MessageQueue queue = manager.open(name, Access.RECEIVE)) {
                    queue.purge();
                }
            }
        }
    }

    /** Leaves only the logs. */
    @Override
    public void close() throws IOException {
        process.close();
        DataFiles.delete(data);
    }

    private ChildJvm start(List<String> launcher) throws IOException {
        ChildJvm started = command(launcher, "-Xmx" + heap, "serve", "serve-" + ++starts + ".log");
        String line = started.readLine();
        if (line == null || !line.endsWith("is ready.")) {
            started.close();
            throw new AssertionError("The server did not start: " + line + "\n" + started.errors());
        }
        return started;
    }

    private ChildJvm command(List<String> launcher, String option, String name, String log) throws IOException {
        return new ChildJvm(
                launcher,
                List.of(option),
                Command.class.getName(),
                List.of(name, "--data", data),
                directory.resolve(log));
    }

    /** The command line, in a process that cannot outlive the test. */
    static final class Command {
        private Command() {}

        public static void main(String[] arguments) {
            Lifeline.hold(Stress.TIME_LIMIT);
            Main.main(arguments);
        }
    }
}
