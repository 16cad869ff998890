package io.lanner.it.chain;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Grant;
import io.lanner.cli.Main;
import io.lanner.embedded.EmbeddedManagers;
import io.lanner.embedded.ListeningManager;
import io.lanner.it.child.ChildJvm;
import io.lanner.it.child.Lifeline;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.spi.session.Manager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A queue manager that {@code serve} runs in a process of its own, with a proxy before it whose port never changes. */
final class Node implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on 127\\.0\\.0\\.1:(\\d+)");
    private static final Pattern POSTED_TO = Pattern.compile("for SRMP on 127\\.0\\.0\\.1:(\\d+)");
    private static final String PASSWORD = "open-sesame";

    /** Those of its previous hop, and those of the test's own client. */
    final LoopbackProxy forPeers = new LoopbackProxy(1);

    final LoopbackProxy forClients = new LoopbackProxy(1);

    private final Path data;
    private ChildJvm process;

    Node(Path data, String... settings) throws IOException {
        this.data = Files.createDirectories(data);
        forPeers.refuse();
        forClients.refuse();
        List<String> lines = new ArrayList<>(List.of("name=" + data.getFileName(), "listen=127.0.0.1:0", "http=off"));
        lines.addAll(List.of(settings));
        Files.write(data.resolve("lanner.properties"), lines);
        try (Manager manager = EmbeddedManagers.open(data, EmbeddedManagers.Role.COMMAND)) {
            manager.connect(null)
                    .admin()
                    .users()
                    .add("chain", ListeningManager.quickHash(PASSWORD), Grant.EVERYTHING)
                    .join();
        }
    }

    public static void main(String[] args) {
        Lifeline.hold(Duration.ofMinutes(30));
        Main.main(new String[] {"serve", "--data", args[0]});
    }

    /** A short heartbeat has a stalled link given up soon. A long timeout leaves no commit in doubt. */
    static String url(LoopbackProxy proxy) {
        return "lanner://127.0.0.1:" + proxy.port() + "?user=chain&password=" + PASSWORD
                + "&heartbeat=300&timeout=300000";
    }

    String site() {
        return "http://127.0.0.1:" + forPeers.port();
    }

    /** Has its peers reach it by SRMP, and itself another. */
    void postTo(Node other, String... settings) throws IOException {
        List<String> lines = new ArrayList<>(List.of(settings));
        Collections.addAll(
                lines,
                "srmp=127.0.0.1:0",
                "srmp.url=" + site(),
                "peer." + other.data.getFileName() + ".url=" + other.site() + "?timeout=1000");
        Files.write(data.resolve("lanner.properties"), lines, StandardOpenOption.APPEND);
    }

    void start() throws IOException {
        process = new ChildJvm(
                List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                Node.class.getName(),
                List.of(data),
                Path.of(data + ".log"));
        String ready = process.readLine();
        Matcher listening = LISTENING.matcher(process.errors());
        assertThat(ready != null && listening.find()).as(process.errors()).isTrue();
        Matcher postedTo = POSTED_TO.matcher(process.errors());
        forPeers.pointAt(Integer.parseInt((postedTo.find() ? postedTo : listening).group(1)));
        forClients.pointAt(Integer.parseInt(listening.group(1)));
    }

    void killAndRestart() throws IOException, InterruptedException {
        // Its port may go to another process meanwhile.
        forPeers.refuse();
        forClients.refuse();
        process.kill();
        process.close();
        start();
    }

    @Override
    public void close() throws IOException {
        try (forPeers;
                forClients) {
            if (process != null) {
                process.close();
            }
        }
    }
}
