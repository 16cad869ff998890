package io.lanner.it.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.net.testing.LoopbackProxy;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Sends numbers in transactions along a chain, strikes it with faults, and checks what comes out. Set {@code lanner.seed} for
 * other faults. The seed fixes their order, but not what is on its way when each comes.
 */
final class Trial {
    private static final long SEED = Long.getLong("lanner.seed", 1);

    private static final int PER_TRANSACTION = 100;

    private interface Fault {
        void strike() throws IOException, InterruptedException;
    }

    /** The sender stays within this, and a fault waits until the receiver is not far behind, so that every one meets traffic. */
    private final AtomicInteger allowed = new AtomicInteger();

    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger passed = new AtomicInteger();
    private final AtomicInteger rollbacks = new AtomicInteger();

    private final int messages;
    private final List<Node> nodes;
    private final List<LoopbackProxy> links;

    /** Takes the nodes from the sender's to the receiver's, and the links to break. */
    Trial(int messages, List<Node> nodes, List<LoopbackProxy> links) {
        this.messages = messages;
        this.nodes = nodes;
        this.links = links;
    }

    void run(String destination, int rounds) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(2);
        try (var source = new LannerConnectionFactory(Node.url(nodes.get(0).forClients));
                var target = new LannerConnectionFactory(Node.url(nodes.get(nodes.size() - 1).forClients))) {
            for (Node node : nodes) {
                node.start();
            }
            JMSContext sending = source.createContext(JMSContext.SESSION_TRANSACTED);
            JMSContext receiving = target.createContext(JMSContext.SESSION_TRANSACTED);
            Future<?> sender = clients.submit(() -> sendAll(sending, destination));
            Future<?> receiver = clients.submit(() -> receiveAll(receiving));

            List<Fault> faults = faults(rounds);
            int stretch = messages / (faults.size() + 1);
            for (int i = 1; i <= faults.size(); i++) {
                int due = i * stretch;
                allowed.set(due + stretch - PER_TRANSACTION);
                await().forever()
                        .pollInterval(Duration.ofMillis(2))
                        .until(() -> (sent.get() >= due && passed.get() >= due - stretch) || receiver.isDone());
                faults.get(i - 1).strike();
            }
            allowed.set(messages);
            sender.get();
            receiver.get();

            for (Node node : nodes) {
                assertHoldsNothing(node);
            }
            System.out.printf(
                    "%d faults with seed %d; the clients had %d rollbacks%n", faults.size(), SEED, rollbacks.get());
        } finally {
            clients.shutdownNow();
        }
    }

    private List<Fault> faults(int rounds) {
        List<Fault> faults = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (Node node : nodes) {
                faults.addAll(List.of(node::killAndRestart, node::killAndRestart));
            }
            for (LoopbackProxy link : links) {
                faults.addAll(List.of(link::cut, link::stall, link::halfClose, link::dropAnswers));
            }
        }
        Collections.shuffle(faults, new Random(SEED));
        return faults;
    }

    private void sendAll(JMSContext context, String destination) {
        Queue ledger = context.createQueue(destination);
        JMSProducer producer = context.createProducer();
        while (sent.get() < messages) {
            if (sent.get() >= allowed.get()) {
                await().forever().pollInterval(Duration.ofMillis(2)).until(() -> sent.get() < allowed.get());
            }
            try {
                for (int i = sent.get(); i < sent.get() + PER_TRANSACTION; i++) {
                    // A priority must not reorder them.
                    producer.setPriority(i % 10).send(ledger, Integer.toString(i));
                }
                context.commit();
                sent.addAndGet(PER_TRANSACTION);
            } catch (TransactionRolledBackRuntimeException lost) {
                rollbacks.incrementAndGet();
                context.rollback();
            }
        }
    }

    private void receiveAll(JMSContext context) {
        JMSConsumer consumer = context.createConsumer(context.createQueue("ledger"));
        int received = 0;
        while (received < messages) {
            List<Integer> numbers = new ArrayList<>();
            try {
                while (numbers.size() < PER_TRANSACTION) {
                    Message message = consumer.receive(120_000);
                    assertThat(message)
                            .as("a message after %d with seed %d", received, SEED)
                            .isNotNull();
                    numbers.add(Integer.valueOf(bodyOf(message)));
                }
                context.commit();
            } catch (TransactionRolledBackRuntimeException lost) {
                rollbacks.incrementAndGet();
                context.rollback();
                continue;
            }
            assertThat(numbers)
                    .as("with seed %d", SEED)
                    .isEqualTo(IntStream.range(received, received + PER_TRANSACTION)
                            .boxed()
                            .toList());
            received += PER_TRANSACTION;
            passed.set(received);
        }
    }

    /** No repeat is on its way, and nothing is a dead letter. */
    private static void assertHoldsNothing(Node node) {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            try (QueueManager manager = Lanner.connect(Node.url(node.forClients))) {
                assertThat(manager.info().bytes()).isZero();
                assertThat(manager.info().warnings()).isEmpty();
            }
        });
    }

    private static String bodyOf(Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }
}
