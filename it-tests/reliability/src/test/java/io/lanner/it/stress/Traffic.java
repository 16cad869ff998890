package io.lanner.it.stress;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What the neighbours have in common. Each message's body begins with its number. */
final class Traffic {
    static final int SMALL = 16;
    static final int KIB = 1 << 10;
    static final int MIB = 1 << 20;
    static final int BATCH = 1000;
    static final long PATIENCE_MS = 60_000;

    /** More than any limit lets a small heap take. */
    private static final int MOST_CALLS = 10_000_000;

    /** How many calls were accepted, and why the next was not. */
    record Refusal(int accepted, String reason) {
        Refusal naming(String... words) {
            assertThat(reason).contains(words);
            return this;
        }
    }

    /** What one of several threads does. */
    interface Client {
        void run(int number) throws Exception;
    }

    private Traffic() {}

    static byte[] body(int number, int bytes) {
        return ByteBuffer.allocate(bytes).putInt(number).array();
    }

    static int receiveNumber(JMSConsumer consumer) {
        Message message = consumer.receive(PATIENCE_MS);
        assertThat(message).as("the next message").isNotNull();
        return numberOf(message);
    }

    static int numberOf(Message message) {
        try {
            return ((BytesMessage) message).readInt();
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    static JMSProducer express(JMSContext jms) {
        return jms.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
    }

    static Refusal untilRefused(IntConsumer call) {
        for (int number = 0; number < MOST_CALLS; number++) {
            try {
                call.accept(number);
            } catch (ResourceAllocationRuntimeException refused) {
                return new Refusal(number, String.valueOf(refused.getMessage()));
            }
        }
        throw new AssertionError("None of " + MOST_CALLS + " calls was refused");
    }

    static void inBatches(JMSContext transacted, int count, IntConsumer call) {
        IntStream.range(0, count).forEach(committing(transacted, call));
        transacted.commit();
    }

    /** Sends small recoverable messages until one is refused. */
    static Refusal fill(JMSContext transacted, String queue, long delayMs) {
        Queue to = transacted.createQueue(queue);
        JMSProducer producer = transacted.createProducer().setDeliveryDelay(delayMs);
        Refusal refusal = untilRefused(committing(transacted, number -> producer.send(to, body(number, SMALL))));
        transacted.commit();
        return refusal;
    }

    /** Receives the messages with the numbers below a count, each once, and finds no more. */
    static void drain(JMSContext transacted, String queue, int count) {
        BitSet seen = new BitSet();
        try (JMSConsumer consumer = transacted.createConsumer(transacted.createQueue(queue))) {
            inBatches(transacted, count, each -> seen.set(receiveNumber(consumer)));
            assertThat(consumer.receiveNoWait()).as("a message too many").isNull();
        }
        assertThat(seen.nextClearBit(0)).as("the first number that is missing").isEqualTo(count);
    }

    /** Runs each client in a thread of its own, and fails if any does. */
    static void together(int clients, Client client) throws InterruptedException, ExecutionException {
        List<Callable<Integer>> tasks = IntStream.range(0, clients)
                .<Callable<Integer>>mapToObj(number -> () -> {
                    client.run(number);
                    return number;
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            for (Future<Integer> ended : threads.invokeAll(tasks)) {
                ended.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** The first batch is one call, since an outage gives a consumer one message for each pause until it has succeeded. */
    private static IntConsumer committing(JMSContext transacted, IntConsumer call) {
        return number -> {
            call.accept(number);
            if (number % BATCH == 0) {
                transacted.commit();
            }
        };
    }
}
