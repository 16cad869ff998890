package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ListenerTest extends JmsFixture {
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();

    @Test
    void aListenerGetsTheBacklogAndLaterMessagesInOrder() throws Exception {
        send("1", "2");
        listen(message -> events.add(text(message)));
        send("3");

        assertThat(List.of(next(events), next(events), next(events))).containsExactly("1", "2", "3");
        restart();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aConsumerThatIsClosedOnAStoppedConnectionIsLetGo() throws JMSException {
        connection.stop();
        MessageConsumer consumer = session.createConsumer(queue);
        consumer.setMessageListener(message -> events.add("never"));
        consumer.close();
        WeakReference<MessageConsumer> closed = new WeakReference<>(consumer);
        consumer = null;

        await().until(() -> {
            System.gc();
            return closed.get() == null;
        });
    }

    @Test
    void aListenerThatThrowsGetsTheMessageAgain() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        listen(message -> {
            events.add(text(message));
            switch (calls.incrementAndGet()) {
                case 1 -> throw new IllegalStateException("an exception, on purpose");
                case 2 -> throw new LinkageError("an error, on purpose");
                default -> {}
            }
        });
        send("thrice");

        assertThat(List.of(next(events), next(events), next(events))).containsOnly("thrice");
        restart();
        assertThat(drain()).isEmpty();
    }

    @Test
    void aSessionRunsOneListenerAtATimeAndHoldsNothingBackMeanwhile() throws Exception {
        Queue other = session.createQueue("other");
        Semaphore release = new Semaphore(0);
        Session listening = connection.createSession();
        listening.createConsumer(other).setMessageListener(message -> events.add("other"));
        listening.createConsumer(queue).setMessageListener(message -> {
            events.add("busy");
            release.acquireUninterruptibly();
        });
        send("work");
        assertThat(next(events)).isEqualTo("busy");

        session.createProducer(other).send(session.createTextMessage("free for another session"));

        assertThat(drain(session.createConsumer(other))).containsExactly("free for another session");
        release.release();
    }

    @Test
    void closingWaitsForARunningListenerWhoseMessageIsAcknowledged() throws Exception {
        Semaphore release = new Semaphore(0);
        listen(message -> {
            events.add(text(message));
            release.acquireUninterruptibly();
        });
        send("slow", "never started");
        next(events);

        Future<Void> closing = blockedIn(() -> {
            connection.close();
            return null;
        });
        assertThat(closing).isNotDone();
        release.release();
        closing.get();
        restart();

        assertThat(drain()).containsExactly("never started");
    }

    @Test
    void aListenerMayCloseItsConsumerButNotWaitForItself() throws Exception {
        Session listening = connection.createSession();
        MessageConsumer consumer = listening.createConsumer(queue);
        send("first", "second");
        List<AutoCloseable> calls = List.of(connection::stop, connection, listening, factory, consumer);

        consumer.setMessageListener(message -> calls.forEach(call -> {
            Throwable thrown = catchThrowable(call::close);
            events.add(thrown == null ? "done" : thrown.getClass().getSimpleName());
        }));

        for (String outcome : List.of(
                "IllegalStateException",
                "IllegalStateException",
                "IllegalStateException",
                "IllegalStateRuntimeException",
                "done")) {
            assertThat(next(events)).isEqualTo(outcome);
        }
        restart();
        assertThat(drain()).containsExactly("second");
    }

    @Test
    void removingAListenerLeavesLaterMessagesToOthers() throws Exception {
        MessageConsumer consumer = listen(message -> events.add(text(message)));
        send("heard");
        next(events);

        connection.stop();
        consumer.setMessageListener(null);
        connection.start();
        send("left");

        assertThat(drain()).containsExactly("left");
    }

    @Test
    void aDeadLetterHasWhatTheListenerThrew() throws Exception {
        try (QueueManager manager = Lanner.connect(deployment.url())) {
            withoutCuts(manager, () -> manager.create("orders", QueueProperties.NONE.withMaxDeliveries(2)));
        }
        // What a listener has thrown is told to the manager once, as part of a rollback.
        holdCuts();
        listen(message -> {
            throw new IllegalStateException("No such order", new IOException("x".repeat(5000)));
        });

        send("poison");

        Message dead = connection
                .createSession()
                .createConsumer(session.createQueue("SYSTEM$;DEADLETTER"))
                .receive(PATIENCE_MS);
        assertThat(dead.getStringProperty("JMS_Lanner_Error"))
                .startsWith("java.lang.IllegalStateException: No such order; caused by java.io.IOException: xxx")
                .hasSizeLessThan(1100);
        assertThat(dead.getLongProperty("JMS_Lanner_DeadLetterTime")).isGreaterThanOrEqualTo(dead.getJMSTimestamp());
    }

    private MessageConsumer listen(MessageListener listener) throws JMSException {
        MessageConsumer consumer = connection.createSession().createConsumer(queue);
        consumer.setMessageListener(listener);
        return consumer;
    }
}
