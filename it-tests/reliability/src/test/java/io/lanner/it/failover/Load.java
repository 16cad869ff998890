package io.lanner.it.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.ErrorCode;
import io.lanner.api.QueueManager;
import io.lanner.it.failover.History.Event;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The clients of every sequence, each with a connection of its own. Any error that the manual does not name ends the run. */
final class Load implements AutoCloseable {
    private static final String RELAYED = "relayed";
    private static final String NUMBER = "number";
    private static final int PER_TRANSACTION = 5;
    private static final int LARGE_EVERY = 200;
    private static final int LARGE_LENGTH = 1_500_000;
    private static final int USUAL_LENGTH = 1000;
    private static final long POLL_MS = 100;

    /** A sender stays this close to its receiver, so that a message which arrives shows that the cluster works now. */
    private static final long MAX_LEAD = 50;

    /** Leaves some of the machine to the members that are starting. */
    private static final Duration PACE = Duration.ofMillis(10);

    private final String url;
    private final History history;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> senders = new ArrayList<>();
    private final List<Future<?>> receivers = new ArrayList<>();
    private final Map<Sequence, Long> lastSent = new ConcurrentHashMap<>();
    private final Map<Sequence, Long> lastConfirmed = new ConcurrentHashMap<>();
    private volatile boolean sending = true;
    private volatile boolean receiving = true;

    Load(String url, History history) {
        this.url = url;
        this.history = history;
    }

    /** A retry must neither wait, nor end as a dead letter. */
    static List<String> queueSettings() {
        return Stream.concat(Stream.of(Sequence.values()).map(Sequence::queue), Stream.of(RELAYED))
                .flatMap(queue -> Stream.of("queue." + queue + ".retryDelay=0", "queue." + queue + ".maxDeliveries=0"))
                .toList();
    }

    void start() {
        for (Sequence sequence : Sequence.values()) {
            boolean transacted = sequence == Sequence.TRANSACTED || sequence == Sequence.XA;
            senders.add(run(
                    sequence == Sequence.IMPATIENT ? 1000 : 300_000, factory -> send(factory, sequence, transacted)));
            if (sequence != Sequence.KEPT) {
                startReceiver(sequence);
            }
        }
        receivers.add(run(
                300_000, factory -> new XaRelay(factory, Sequence.XA.queue(), RELAYED).runWhile(() -> receiving)));
    }

    /** Returns once a message that is sent from now on has come through every sequence. */
    void awaitProgress() {
        Map<Sequence, Long> sentBefore = Map.copyOf(lastSent);
        awaitAll(sequence -> history.reached(sequence) > sentBefore.getOrDefault(sequence, -1L));
    }

    /** Stops sending, and receives until the queue manager holds nothing. */
    void finish() throws Exception {
        sending = false;
        for (Future<?> sender : senders) {
            sender.get();
        }
        startReceiver(Sequence.KEPT);
        try (QueueManager manager = Lanner.connect(url)) {
            await().atMost(Members.PATIENCE.multipliedBy(2))
                    .until(() -> isRunning() && manager.info().bytes() == 0);
            assertThat(manager.inDoubt()).isEmpty();
        }
        receiving = false;
        for (Future<?> receiver : receivers) {
            receiver.get();
        }
    }

    @Override
    public void close() {
        sending = false;
        receiving = false;
        threads.shutdownNow();
    }

    private interface Client {
        void run(LannerConnectionFactory factory) throws Exception;
    }

    private Future<?> run(long timeoutMs, Client client) {
        return threads.submit(() -> {
            try (var factory = new LannerConnectionFactory(url + "&timeout=" + timeoutMs)) {
                client.run(factory);
                return null;
            }
        });
    }

    private void startReceiver(Sequence sequence) {
        String queue = sequence == Sequence.XA ? RELAYED : sequence.queue();
        receivers.add(run(300_000, factory -> {
            if (sequence == Sequence.AUTOMATIC) {
                receiveAutomatically(factory.createContext(), sequence);
            } else {
                receiveInTransactions(factory.createContext(JMSContext.SESSION_TRANSACTED), sequence, queue);
            }
        }));
    }

    private void awaitAll(Predicate<Sequence> condition) {
        await().atMost(Members.PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(() ->
                        assertThat(Sequence.values()).allMatch(sequence -> isRunning() && condition.test(sequence)));
    }

    /** Throws what a client has failed with. */
    private boolean isRunning() {
        for (Future<?> client : Stream.concat(senders.stream(), receivers.stream())
                .filter(Future::isDone)
                .toList()) {
            try {
                client.get();
            } catch (ExecutionException | InterruptedException e) {
                throw new IllegalStateException("A client has failed", e);
            }
        }
        return true;
    }

    private void send(LannerConnectionFactory factory, Sequence sequence, boolean transacted) {
        JMSContext jms =
                factory.createContext(transacted ? JMSContext.SESSION_TRANSACTED : JMSContext.AUTO_ACKNOWLEDGE);
        int count = transacted ? PER_TRANSACTION : 1;
        for (long next = 0; sending; LockSupport.parkNanos(PACE.toNanos())) {
            if (lastConfirmed.getOrDefault(sequence, -1L) - history.reached(sequence) < MAX_LEAD) {
                long[] numbers = LongStream.range(next, next + count).toArray();
                next += count;
                lastSent.put(sequence, next - 1);
                Event outcome = attempt(jms, sequence, numbers);
                LongStream.of(numbers).forEach(number -> history.record(sequence, outcome, number));
                if (outcome == Event.CONFIRMED) {
                    lastConfirmed.put(sequence, next - 1);
                }
            }
        }
    }

    private static Event attempt(JMSContext jms, Sequence sequence, long[] numbers) {
        try {
            for (long number : numbers) {
                jms.createProducer()
                        .setProperty(NUMBER, number)
                        .send(jms.createQueue(sequence.queue()), bodyOf(sequence, number));
            }
            if (jms.getTransacted()) {
                jms.commit();
            }
            return Event.CONFIRMED;
        } catch (TransactionRolledBackRuntimeException rolledBack) {
            jms.rollback();
            return Event.REFUSED;
        } catch (JMSRuntimeException e) {
            if (sequence != Sequence.IMPATIENT
                    || !e.getErrorCode().equals(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.name())) {
                throw e;
            }
            return e.getMessage().contains("outcome is unknown") ? Event.IN_DOUBT : Event.REFUSED;
        }
    }

    private void receiveInTransactions(JMSContext jms, Sequence sequence, String queue) throws JMSException {
        JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
        int most = sequence == Sequence.KEPT ? 100 * PER_TRANSACTION : PER_TRANSACTION;
        while (receiving) {
            List<Long> numbers = new ArrayList<>();
            try {
                for (Message message = consumer.receive(POLL_MS); message != null; ) {
                    numbers.add(numberOf(message, sequence));
                    message = numbers.size() < most ? consumer.receiveNoWait() : null;
                }
                jms.commit();
                numbers.forEach(number -> history.record(sequence, Event.RECEIVED, number));
            } catch (TransactionRolledBackRuntimeException rolledBack) {
                jms.rollback();
            }
        }
    }

    private void receiveAutomatically(JMSContext jms, Sequence sequence) throws JMSException {
        JMSConsumer consumer = jms.createConsumer(jms.createQueue(sequence.queue()));
        while (receiving) {
            Message message = consumer.receive(POLL_MS);
            if (message != null) {
                history.record(
                        sequence,
                        message.getJMSRedelivered() ? Event.REDELIVERED : Event.RECEIVED,
                        numberOf(message, sequence));
            }
        }
    }

    private static long numberOf(Message message, Sequence sequence) throws JMSException {
        long number = message.getLongProperty(NUMBER);
        assertThat(bodyOf(sequence, number).equals(message.getBody(String.class)))
                .as("the body of message %d in %s", number, sequence)
                .isTrue();
        return number;
    }

    private static String bodyOf(Sequence sequence, long number) {
        boolean isLarge = sequence == Sequence.PLAIN && number % LARGE_EVERY == LARGE_EVERY - 1;
        String word = number + " ";
        return word.repeat((isLarge ? LARGE_LENGTH : USUAL_LENGTH) / word.length());
    }
}
