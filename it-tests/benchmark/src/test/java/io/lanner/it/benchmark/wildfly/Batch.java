package io.lanner.it.benchmark.wildfly;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.it.benchmark.load.Payload;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** The messages that are on their way through the beans. Each bean has many instances, so no order is promised. */
final class Batch {
    static final String FIRST = "relay-first";
    static final String SECOND = "relay-second";

    private static final AtomicInteger BATCHES = new AtomicInteger();
    private static volatile Batch current;

    private final int sequence = BATCHES.getAndIncrement();
    private final ConnectionFactory factory;
    private final Queue second;
    private final AtomicIntegerArray arrivals;
    private final CountDownLatch missing;
    private final AtomicInteger strays = new AtomicInteger();

    private Batch(ConnectionFactory factory, Queue second, int messages) {
        this.factory = factory;
        this.second = second;
        this.arrivals = new AtomicIntegerArray(messages);
        this.missing = new CountDownLatch(messages);
    }

    static Batch begin(ConnectionFactory factory, Queue second, int messages) {
        current = new Batch(factory, second, messages);
        return current;
    }

    static Batch current() {
        return current;
    }

    int sequence() {
        return sequence;
    }

    void relay(Message message) {
        try (JMSContext context = factory.createContext()) {
            context.createProducer().send(second, message);
        }
    }

    /** Throws nothing, since the container would answer that with a redelivery. */
    void arrive(Message message, Payload payload) {
        try {
            payload.read(message);
            if (payload.sequence() == sequence && arrivals.incrementAndGet(payload.number()) == 1) {
                missing.countDown();
            } else {
                strays.incrementAndGet();
            }
        } catch (JMSException | RuntimeException changed) {
            strays.incrementAndGet();
        }
    }

    void awaitAll(Duration patience) throws InterruptedException {
        if (!missing.await(patience.toMillis(), MILLISECONDS)) {
            throw new IllegalStateException(missing.getCount() + " messages were lost or changed");
        }
    }

    void requireNoStrays() {
        if (strays.get() > 0) {
            throw new IllegalStateException(strays + " messages came twice or changed");
        }
    }
}
