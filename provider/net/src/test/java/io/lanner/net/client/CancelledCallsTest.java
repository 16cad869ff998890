package io.lanner.net.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import io.lanner.net.NetFixture;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that wait for an absent manager while another thread closes, stops or interrupts. The URL's timeout is an hour. */
@Tag("slow")
class CancelledCallsTest extends NetFixture {
    private static final Queue QUEUE = new LannerQueue("orders");

    enum Ending {
        CLOSE_SESSION,
        CLOSE_CONNECTION,
        STOP,
        INTERRUPT
    }

    private interface SessionCall {
        void make(Session session, MessageConsumer consumer, MessageProducer producer) throws JMSException;
    }

    private static final Map<String, SessionCall> CALLS = Map.of(
            "createConsumer", (session, consumer, producer) -> session.createConsumer(QUEUE),
            "createProducer", (session, consumer, producer) -> session.createProducer(QUEUE),
            "createBrowser", (session, consumer, producer) -> session.createBrowser(QUEUE),
            "createTemporaryQueue", (session, consumer, producer) -> session.createTemporaryQueue(),
            "unsubscribe", (session, consumer, producer) -> session.unsubscribe("audit"),
            "receiveNoWait", (session, consumer, producer) -> consumer.receiveNoWait(),
            "send", (session, consumer, producer) -> producer.send(session.createMessage()),
            "commit", (session, consumer, producer) -> session.commit());

    private final List<Thread> threads = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyCallEnds(boolean silent) throws Exception {
        LannerConnectionFactory factory = factory(NO_HEARTBEAT + "&timeout=3600000&autoCreate=true");
        CountDownLatch prepared = new CountDownLatch(Ending.values().length * CALLS.size());
        CompletableFuture<Void> away = new CompletableFuture<>();
        Map<String, Future<?>> calls = new HashMap<>();
        List<Callable<Void>> endings = new ArrayList<>();
        for (Ending ending : Ending.values()) {
            for (Map.Entry<String, SessionCall> call : CALLS.entrySet()) {
                Connection connection = factory.createConnection();
                connection.start();
                Session session = connection.createSession(Session.SESSION_TRANSACTED);
                calls.put(ending + " " + call.getKey(), inThread(() -> {
                    MessageConsumer consumer = session.createConsumer(QUEUE);
                    MessageProducer producer = session.createProducer(QUEUE);
                    producer.send(session.createMessage());
                    prepared.countDown();
                    away.join();
                    try {
                        call.getValue().make(session, consumer, producer);
                    } catch (JMSException expected) {
                        // That it ends is the subject.
                    }
                    return null;
                }));
                Thread caller = threads.get(threads.size() - 1);
                endings.add(() -> {
                    switch (ending) {
                        case CLOSE_SESSION -> session.close();
                        case CLOSE_CONNECTION -> connection.close();
                        case STOP -> connection.stop();
                        case INTERRUPT -> caller.interrupt();
                    }
                    return null;
                });
            }
        }
        prepared.await();
        goAway(silent);
        away.complete(null);
        awaitThreads();

        for (Callable<Void> ending : endings) {
            assertThat(inThread(ending)).succeedsWithin(TIMEOUT);
        }

        calls.forEach((name, call) -> assertThat(call).as(name).succeedsWithin(TIMEOUT));
    }

    @Test
    void aListenerThatWaitsForTheManagerHoldsUpNoCloseAndOtherCallsGoOnWaiting() throws Exception {
        Connection connection = factory("timeout=3600000").createConnection();
        Session listening = connection.createSession();
        MessageProducer replies = listening.createProducer(QUEUE);
        Session sending = connection.createSession();
        MessageProducer producer = sending.createProducer(QUEUE);
        MessageConsumer consumer = listening.createConsumer(QUEUE);
        CompletableFuture<Void> away = new CompletableFuture<>();
        CompletableFuture<JMSException> refusal = new CompletableFuture<>();
        consumer.setMessageListener(message -> {
            goAway(false);
            away.complete(null);
            try {
                replies.send(message);
            } catch (JMSException e) {
                refusal.complete(e);
            }
        });
        connection.start();
        send(local, "question").join();
        away.join();
        Future<Void> other = inThread(() -> {
            producer.send(sending.createTextMessage("other"));
            return null;
        });
        awaitThreads();

        consumer.close();
        connection.stop();

        assertThat(refusal.getNow(null)).hasMessageContaining("is away");
        proxy.admit();
        assertThat(other).succeedsWithin(TIMEOUT);
        eventually(() -> orders().messages() == 1);
        assertThat(drain()).containsExactly("other");
    }

    @Test
    void aCloseWaitsForALongMessageOnASlowLink() throws Exception {
        LannerConnectionFactory factory = factory(NO_HEARTBEAT);
        Connection other = factory.createConnection();
        other.createSession().createTemporaryQueue();
        Connection connection = factory.createConnection();
        Session sending = connection.createSession();
        MessageProducer producer = sending.createProducer(QUEUE);
        proxy.stall();
        Future<Void> send = inThread(() -> {
            producer.send(sending.createTextMessage("x".repeat(100_000)));
            return null;
        });
        awaitThreads();

        sending.close();
        // With a temporary queue, this outwaits the silence that ends a cancelled call.
        other.close();
        proxy.resume();

        assertThat(send).succeedsWithin(TIMEOUT);
    }

    private void goAway(boolean silent) {
        if (silent) {
            proxy.partition(true, true);
        } else {
            proxy.refuse();
            proxy.cut();
        }
    }

    private Future<Void> inThread(Callable<Void> call) {
        FutureTask<Void> task = new FutureTask<>(call);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        threads.add(thread);
        thread.start();
        return task;
    }

    /** Returns once each thread has ended, or waits inside Lanner. */
    private void awaitThreads() {
        eventually(() -> threads.stream()
                .allMatch(thread -> !thread.isAlive()
                        || (thread.getState() == Thread.State.WAITING
                                && Stream.of(thread.getStackTrace())
                                        .anyMatch(frame -> frame.getClassName().startsWith("io.lanner.jms.")))));
    }
}
