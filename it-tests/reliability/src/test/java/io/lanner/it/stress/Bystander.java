package io.lanner.it.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.jms.LannerConnectionFactory;
import io.lanner.support.Threads;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** A well-behaved client. It makes a small recoverable round trip every 10 ms, and one of another kind after every fifth. */
final class Bystander implements AutoCloseable {
    private static final long PERIOD_NS = 10_000_000;
    private static final int WARM_UP_TRIPS = 100;
    private static final long PATIENCE_MS = 30_000;

    private final LannerConnectionFactory factory;
    private final JMSContext plain;
    private final JMSContext transacted;
    private final Queue queue;
    private final JMSConsumer consumer;
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;
    private int trips;

    /** Starts it. Its thread tells how many nanoseconds each recoverable round trip took. */
    Bystander(Server server, LongConsumer latencies) {
        factory = new LannerConnectionFactory(server.url(Server.BYSTANDER, Server.PASSWORD));
        plain = factory.createContext();
        transacted = factory.createContext(JMSContext.SESSION_TRANSACTED);
        queue = plain.createQueue(Server.BYSTANDER);
        consumer = plain.createConsumer(queue);
        while (trips < WARM_UP_TRIPS) {
            trip(nanos -> {});
        }
        running = CompletableFuture.runAsync(
                () -> run(latencies), task -> Threads.daemon("bystander", task).start());
    }

    /** Fails if it has seen an error. */
    @Override
    public void close() {
        stopped = true;
        try (factory;
                plain;
                transacted) {
            running.join();
        } catch (CompletionException failed) {
            throw new AssertionError("The bystander saw an error: " + failed.getCause(), failed.getCause());
        }
    }

    private void run(LongConsumer latencies) {
        while (!stopped) {
            long nextNs = System.nanoTime() + PERIOD_NS;
            trip(latencies);
            LockSupport.parkNanos(nextNs - System.nanoTime());
        }
    }

    private void trip(LongConsumer latencies) {
        String text = "trip " + trips;
        long startNs = System.nanoTime();
        plain.createProducer().send(queue, text);
        expect(consumer, text);
        latencies.accept(System.nanoTime() - startNs);
        switch (trips++ % 15) {
            case 0 -> express(text);
            case 5 -> transacted(text);
            case 10 -> reply(text);
            default -> {}
        }
    }

    private void express(String text) {
        plain.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(queue, text);
        expect(consumer, text);
    }

    private void transacted(String text) {
        Queue other = transacted.createQueue(Server.BYSTANDER + ".transacted");
        transacted.createProducer().send(other, text);
        transacted.commit();
        try (JMSConsumer own = transacted.createConsumer(other)) {
            expect(own, text);
            transacted.commit();
        }
    }

    private void reply(String text) {
        TemporaryQueue replies = plain.createTemporaryQueue();
        try (JMSConsumer own = plain.createConsumer(replies)) {
            plain.createProducer().send(replies, text);
            expect(own, text);
        }
        try {
            replies.delete();
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    private static void expect(JMSConsumer from, String text) {
        assertThat(from.receiveBody(String.class, PATIENCE_MS)).isEqualTo(text);
    }
}
