package io.lanner.jms;

import static io.lanner.testing.Patience.await;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.QueueManager;
import io.lanner.testing.Deployment;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A factory on a fresh directory, and a started connection to it. */
abstract class JmsFixture {
    /** How long a test waits for something that is going to happen. */
    static final long PATIENCE_MS = 30_000;

    @TempDir
    Path directory;

    Deployment deployment;
    LannerConnectionFactory factory;
    Connection connection;
    Session session;
    Queue queue;

    @BeforeEach
    void connect() throws JMSException {
        deployment = new Deployment(directory);
        factory = new LannerConnectionFactory(deployment.url("autoCreate=true"));
        connection = factory.createConnection();
        session = connection.createSession();
        queue = session.createQueue("orders");
        connection.start();
    }

    @AfterEach
    void disconnect() {
        factory.close();
        deployment.close();
    }

    void restart() throws JMSException {
        disconnect();
        connect();
    }

    /** Keeps a network that cuts connections from doing so until {@link #resumeCuts}, where a cut shows by design. */
    void holdCuts() throws JMSException {
        Deployment.holdCuts(true);
        // Its answer shows that the last cut is mended.
        session.createTemporaryQueue().delete();
    }

    /** Makes an administrator's call that cannot be repeated, so that a cut would leave its outcome unknown. */
    static void withoutCuts(QueueManager manager, Runnable call) {
        Deployment.holdCuts(true);
        try {
            manager.list();
            call.run();
        } finally {
            resumeCuts();
        }
    }

    static void resumeCuts() {
        Deployment.holdCuts(false);
    }

    void send(String... texts) throws JMSException {
        for (String text : texts) {
            session.createProducer(queue).send(session.createTextMessage(text));
        }
    }

    /** Sends a message through the disk, and returns it as it is received. */
    <M extends Message> M roundTrip(M message, Class<M> type) throws JMSException {
        session.createProducer(queue).send(message);
        restart();
        return type.cast(session.createConsumer(queue).receiveNoWait());
    }

    List<String> drain() throws JMSException {
        try (MessageConsumer consumer = session.createConsumer(queue)) {
            return drain(consumer);
        }
    }

    static List<String> drain(MessageConsumer consumer) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (Message message = consumer.receiveNoWait(); message != null; message = consumer.receiveNoWait()) {
            texts.add(text(message));
        }
        return texts;
    }

    static String text(Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    static <T> T next(BlockingQueue<T> events) throws InterruptedException {
        T event = events.poll(PATIENCE_MS, MILLISECONDS);
        assertThat(event).as("the next event").isNotNull();
        return event;
    }

    /** Runs a call in a thread of its own, and returns once that thread is blocked or done. */
    static <T> Future<T> blockedIn(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread thread = new Thread(task);
        thread.start();
        Set<Thread.State> settled = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING, Thread.State.TERMINATED);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(() -> settled.contains(thread.getState()));
        return task;
    }
}
