package io.lanner.ra;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Grant;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.testing.Ports;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.resource.ResourceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A queue manager that listens and can be stopped, adapters in a fake container, and what Lanner logs. */
abstract class RemoteFixture {
    /** Every password has this in it, and no log may. */
    static final String SECRET = "s3cret";

    final FakeContainer container = new FakeContainer(4);
    final BlockingQueue<String> deliveries = new LinkedBlockingQueue<>();

    @TempDir
    Path directory;

    /** The manager's owner. Null while it is away. */
    QueueManager manager;

    int port;

    private final List<LannerResourceAdapter> adapters = new ArrayList<>();
    private final List<LogRecord> logged = new CopyOnWriteArrayList<>();
    private final Logger lanner = Logger.getLogger("io.lanner");
    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord record) {
            logged.add(record);
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void startWithAUser() throws IOException {
        lanner.setLevel(Level.FINE);
        lanner.addHandler(recorder);
        port = Ports.free();
        Files.writeString(directory.resolve("lanner.properties"), "listen=127.0.0.1:" + port);
        startManager();
        manager.addUser("server", SECRET, Grant.DEFAULT);
    }

    @AfterEach
    void stopAndLookForPasswords() {
        adapters.forEach(LannerResourceAdapter::stop);
        container.close();
        stopManager();
        lanner.removeHandler(recorder);
        lanner.setLevel(null);
        assertThat(logged).map(new SimpleFormatter()::format).noneMatch(text -> text.contains(SECRET));
    }

    void startManager() {
        manager = Lanner.connect(embeddedUrl());
    }

    void stopManager() {
        if (manager != null) {
            manager.close();
            manager = null;
        }
    }

    String embeddedUrl() {
        return "embedded:" + directory;
    }

    String remoteUrl() {
        return "lanner://127.0.0.1:" + port + "?user=server&password=" + SECRET;
    }

    LannerResourceAdapter startAdapter(String url) throws ResourceException {
        LannerResourceAdapter adapter = new LannerResourceAdapter();
        adapter.setUrl(url);
        adapter.start(container.context());
        adapters.add(adapter);
        return adapter;
    }

    void send(String queue, String text) {
        try (MessageQueue open = manager.open(queue, Access.SEND)) {
            open.send(io.lanner.api.Message.of(text));
        }
    }

    void record(Message message) {
        try {
            deliveries.add(message.getBody(String.class));
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    String nextDelivery() throws InterruptedException {
        return deliveries.poll(60, SECONDS);
    }

    /** Returns what the adapter has logged at a level about a subject. */
    List<String> logged(Level level, String subject) {
        return logged.stream()
                .filter(record -> record.getLevel().equals(level)
                        && record.getLoggerName().startsWith("io.lanner.ra."))
                .map(LogRecord::getMessage)
                .filter(text -> text.contains(subject))
                .toList();
    }

    static ConditionFactory patiently() {
        return Awaitility.await().atMost(Duration.ofSeconds(60));
    }
}
