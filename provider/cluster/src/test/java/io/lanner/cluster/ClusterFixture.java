package io.lanner.cluster;

import io.lanner.cluster.testing.ClusterLayout;
import io.lanner.embedded.ListeningManager;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Clusters with a queue named orders, and plain JMS on them. */
abstract class ClusterFixture {
    static final String ORDERS = "orders";

    /** Shared, since making a key takes a process. */
    @TempDir
    static Path keys;

    @TempDir
    Path root;

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    <T extends AutoCloseable> T closing(T closeable) {
        open.push(closeable);
        return closeable;
    }

    /** Lays out a cluster of three, with a user, and starts none of them. */
    RunningCluster cluster(String name, String... settings) throws IOException {
        List<String> lines = new ArrayList<>(List.of("name=" + name, "queue." + ORDERS + ".retryDelay=0"));
        lines.addAll(List.of(settings));
        ClusterLayout layout = ClusterLayout.ofThree(root.resolve(name), keys, lines.toArray(String[]::new));
        return closing(new RunningCluster(layout.withUser(ListeningManager::quickHash)));
    }

    JMSContext connect(String url, int mode) {
        return closing(closing(new LannerConnectionFactory(url)).createContext(mode));
    }

    static void send(String url, String queue, List<String> texts) {
        try (var factory = new LannerConnectionFactory(url);
                JMSContext jms = factory.createContext()) {
            texts.forEach(text -> jms.createProducer().send(jms.createQueue(queue), text));
        }
    }

    static List<String> browse(String url, String queue) throws JMSException {
        try (var factory = new LannerConnectionFactory(url);
                JMSContext jms = factory.createContext()) {
            List<String> texts = new ArrayList<>();
            for (Enumeration<?> all = jms.createBrowser(jms.createQueue(queue)).getEnumeration();
                    all.hasMoreElements(); ) {
                texts.add(((Message) all.nextElement()).getBody(String.class));
            }
            return texts;
        }
    }

    /** Returns the orders that a stopped member has by itself. */
    static List<String> detachAndBrowse(Path data) throws IOException, JMSException {
        Cluster.detach(data);
        Files.deleteIfExists(data.resolve("lanner.properties"));
        return browse("embedded:" + data, ORDERS);
    }

    static List<String> texts(int count, int length) {
        return IntStream.range(0, count)
                .mapToObj(number -> number + "x".repeat(length))
                .toList();
    }
}
