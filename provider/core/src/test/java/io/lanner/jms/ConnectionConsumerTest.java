package io.lanner.jms;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.ConnectionConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.ServerSession;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectionConsumerTest extends JmsFixture {
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final BlockingQueue<ServerSession> idle = new LinkedBlockingQueue<>();

    @AutoClose("shutdown")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeEach
    void fillThePool() throws JMSException {
        for (int i = 0; i < 3; i++) {
            Session pooled = connection.createSession();
            pooled.setMessageListener(message -> received.add(text(message)));
            idle.add(new ServerSession() {
                @Override
                public Session getSession() {
                    return pooled;
                }

                @Override
                public void start() {
                    threads.execute(() -> {
                        pooled.run();
                        idle.add(this);
                    });
                }
            });
        }
    }

    @Test
    void thePoolsSessionsGetEachMessageOnceAndTheRestStaysAfterAClose() throws Exception {
        List<String> texts = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        send(texts.subList(0, 50).toArray(String[]::new));
        ConnectionConsumer consumer = connection.createConnectionConsumer(queue, null, this::borrow, 4);
        send(texts.subList(50, 100).toArray(String[]::new));

        await().until(() -> received.size() >= texts.size());
        consumer.close();
        send("after the close");
        restart();

        assertThat(received).containsExactlyInAnyOrderElementsOf(texts);
        assertThat(drain()).containsExactly("after the close");
    }

    @Test
    void aDurableOneDeliversOnlyWhileItsConnectionIsStarted() throws Exception {
        Topic topic = session.createTopic("prices");
        connection.stop();
        connection.createSharedDurableConnectionConsumer(topic, "audit", "JMSPriority = 4", this::borrow, 1);
        session.createProducer(topic).send(session.createTextMessage("while stopped"));
        assertThat(received).isEmpty();

        connection.start();

        assertThat(next(received)).isEqualTo("while stopped");
    }

    private ServerSession borrow() throws JMSException {
        try {
            return idle.take();
        } catch (InterruptedException e) {
            throw new JMSException("interrupted");
        }
    }

    @Test
    void aServerSessionThatFailsToStartGivesItsMessageBack() throws Exception {
        BlockingQueue<JMSException> failures = new LinkedBlockingQueue<>();
        connection.setExceptionListener(failures::add);
        Session pooled = connection.createSession();
        send("not stranded");

        ConnectionConsumer consumer = connection.createConnectionConsumer(
                queue,
                null,
                () -> new ServerSession() {
                    @Override
                    public Session getSession() {
                        return pooled;
                    }

                    @Override
                    public void start() throws JMSException {
                        throw new JMSException("work rejected");
                    }
                },
                1);
        assertThat(next(failures)).hasMessage("work rejected");
        consumer.close();

        assertThat(text(session.createConsumer(queue).receive(PATIENCE_MS))).isEqualTo("not stranded");
    }
}
