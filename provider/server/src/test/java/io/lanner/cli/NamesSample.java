package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.Read;
import io.lanner.api.Right;
import io.lanner.api.Transaction;
import io.lanner.jms.LannerConnectionFactory;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Names that the first release took, and that are now one or would now be refused. That release ran this to make
 * {@code format-1-names.zip}, so this says what is in that.
 */
final class NamesSample {
    static final String COMPOSED = "caf\u00e9";
    static final String DECOMPOSED = "cafe\u0301";
    static final String PADDED = "bills\u00a0";
    static final String DOTLESS = "s\u0131ra";

    /** Each is a queue, a subqueue of {@code orders}, a topic, and a subscription to that topic. */
    static final List<String> NAMES =
            List.of(COMPOSED, DECOMPOSED, "Stra\u00dfe", "STRASSE", PADDED, "\ufeffjobs", "'dead'", "z\ufffd", DOTLESS);

    /** The dead-letter queues of {@code source0} and so on. The last was a spelling of {@link #DOTLESS}. */
    static final List<String> DEAD_LETTER_QUEUES = List.of(DECOMPOSED, PADDED, "SIRA");

    static final QueueProperties ONE_DELIVERY = QueueProperties.NONE.withMaxDeliveries(1);

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private NamesSample() {}

    static void fill(Path directory) {
        try (QueueManager manager = Lanner.connect("embedded:" + directory);
                var factory = new LannerConnectionFactory("embedded:" + directory + "?autoCreate=true");
                JMSContext context = factory.createContext()) {
            manager.create("orders");
            for (String name : NAMES) {
                manager.create(name, ONE_DELIVERY);
                fail(manager, name, "died in " + name);
                send(manager, name, "waits in " + name);
                send(manager, "orders", "moved to " + name);
                try (MessageQueue orders = manager.open("orders", Access.RECEIVE);
                        MessageQueue subqueue = manager.open("orders;" + name, Access.MOVE)) {
                    orders.move(orders.peek(TIMEOUT).orElseThrow().lookupId(), subqueue, Transaction.NONE);
                }
                context.createSharedDurableConsumer(context.createTopic(name), name)
                        .close();
                context.createProducer().send(context.createTopic(name), "published to " + name);
            }
            for (int i = 0; i < DEAD_LETTER_QUEUES.size(); i++) {
                manager.create("source" + i, ONE_DELIVERY.withDeadLetterQueue(DEAD_LETTER_QUEUES.get(i)));
            }
            manager.addUser("Stra\u00dfe", "first", List.of(new Grant(Right.RECEIVE, PADDED)));
            manager.addUser("STRASSE", "second", List.of(new Grant(Right.RECEIVE, DECOMPOSED)));
        }
    }

    static void fail(QueueManager manager, String queue, String text) {
        send(manager, queue, text);
        try (MessageQueue source = manager.open(queue, Access.RECEIVE);
                InternalTransaction aborted = manager.beginTransaction()) {
            assertThat(source.read(Read.receive().in(aborted).within(TIMEOUT))).isPresent();
        }
    }

    private static void send(QueueManager manager, String queue, String text) {
        try (MessageQueue target = manager.open(queue, Access.SEND)) {
            target.send(Message.of(text).withDelivery(Delivery.RECOVERABLE));
        }
    }
}
