package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.Read;
import io.lanner.api.Transaction;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.spi.session.BranchId;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/**
 * Adds to a {@link Sample} dead letters of every origin, and the kinds of branch that it lacks. The first release ran
 * both to make {@code format-1-export.zip}, so this says what is in that.
 */
final class DeadLetterSample {
    /** Prepared, with a move from {@code parts} to {@code parts;checked}. */
    static final BranchId MOVE = new BranchId(7, new byte[] {3}, new byte[] {1});

    /** Committed by an operator. */
    static final BranchId COMMITTED = new BranchId(7, new byte[] {4}, new byte[] {1});

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final QueueProperties ONE_DELIVERY = QueueProperties.NONE.withMaxDeliveries(1);

    private DeadLetterSample() {}

    static void fill(Path directory) throws Exception {
        Files.write(
                directory.resolve("lanner.properties"),
                List.of(
                        "",
                        "topic.jobs.maxDeliveries=1",
                        "topic.prices.maxDeliveries=1",
                        "topic.prices.deadLetterQueue=doubtful"),
                StandardOpenOption.APPEND);
        try (QueueManager manager = Lanner.connect("embedded:" + directory);
                var factory = new LannerConnectionFactory("embedded:" + directory);
                JMSContext anonymous = factory.createContext(JMSContext.SESSION_TRANSACTED);
                JMSContext named = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            named.setClientID("till");
            manager.create("jobs", ONE_DELIVERY);
            manager.create("payments", ONE_DELIVERY.withKind(QueueKind.TRANSACTIONAL));
            manager.create("prices", ONE_DELIVERY.withDeadLetterQueue("doubtful"));
            fail(manager, "jobs", "", Transaction.NONE);
            fail(manager, "jobs", ";slow", Transaction.NONE);
            fail(manager, "payments", "", Transaction.SINGLE_MESSAGE);
            Topic jobs = anonymous.createTopic("jobs");
            fail(anonymous, jobs, anonymous.createSharedDurableConsumer(jobs, "audit", "reader = 'audit'"), "audit");
            fail(named, jobs, named.createDurableConsumer(jobs, "copy", "reader = 'copy'", false), "copy");

            // The queue 'doubtful' gets those whose origin's name says too little: a subqueue and a subscription
            // with one name, a subscription that has ended, and one that was not durable.
            fail(manager, "prices", ";north", Transaction.NONE);
            Topic prices = anonymous.createTopic("prices");
            fail(
                    anonymous,
                    prices,
                    anonymous.createSharedDurableConsumer(prices, "north", "reader = 'north'"),
                    "north");
            fail(anonymous, prices, anonymous.createSharedDurableConsumer(prices, "ended"), "ended");
            anonymous.unsubscribe("ended");
            fail(anonymous, prices, anonymous.createConsumer(prices), "plain");
            prepare(manager);
        }
    }

    private static void fail(QueueManager manager, String queue, String suffix, Transaction transaction) {
        manager.open(queue, Access.SEND).send(Message.of("for queue " + queue + suffix), transaction);
        if (!suffix.isEmpty()) {
            move(manager, queue, suffix, Transaction.NONE);
        }
        try (MessageQueue source = manager.open(queue + suffix, Access.RECEIVE);
                InternalTransaction aborted = manager.beginTransaction()) {
            assertThat(source.read(Read.receive().in(aborted).within(TIMEOUT))).isPresent();
        }
    }

    private static void fail(JMSContext context, Topic topic, JMSConsumer consumer, String reader) {
        context.createProducer().setProperty("reader", reader).send(topic, "for subscription " + reader);
        context.commit();
        assertThat(consumer.receive(TIMEOUT.toMillis())).isNotNull();
        context.rollback();
        consumer.close();
    }

    private static void prepare(QueueManager manager) throws XAException {
        manager.create("parts");
        manager.open("parts", Access.SEND).send(Message.of("on the move"));
        XAResource resource = manager.xaResource();
        resource.start(MOVE, XAResource.TMNOFLAGS);
        move(manager, "parts", ";checked", Transaction.CURRENT);
        resource.end(MOVE, XAResource.TMSUCCESS);
        resource.prepare(MOVE);
        resource.start(COMMITTED, XAResource.TMNOFLAGS);
        manager.open("parts", Access.SEND).send(Message.of("decided"));
        resource.end(COMMITTED, XAResource.TMSUCCESS);
        resource.prepare(COMMITTED);
        manager.commitInDoubt(COMMITTED.toString());
    }

    private static void move(QueueManager manager, String queue, String suffix, Transaction transaction) {
        try (MessageQueue source = manager.open(queue, Access.RECEIVE);
                MessageQueue target = manager.open(queue + suffix, Access.MOVE)) {
            source.move(source.peek(TIMEOUT).orElseThrow().lookupId(), target, transaction);
        }
    }
}
