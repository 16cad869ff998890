package io.lanner.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.it.app.Relay;
import io.lanner.it.server.AppServer;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Numbered messages for a {@link Relay}, and its replies in the order that they were committed. */
final class Relayed {
    final List<Integer> sent;
    final List<Integer> replies = new ArrayList<>();

    /** The servers that replied. */
    final Set<Long> nodes = new HashSet<>();

    private final String url;
    private final String replyQueue = "replies-" + UUID.randomUUID();

    Relayed(String url, int count) {
        this.url = url + "&autoCreate=true";
        this.sent = IntStream.range(0, count).boxed().toList();
    }

    Relayed sendTo(Destination destination) {
        return sendTo(destination, number -> null);
    }

    /** Sends them in one transaction, so that they are all there at once. */
    Relayed sendTo(Destination destination, IntFunction<String> group) {
        try (var factory = new LannerConnectionFactory(url)) {
            JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED);
            Queue replyTo = new LannerQueue(replyQueue);
            jms.createConsumer(replyTo).close();
            for (int number : sent) {
                JMSProducer producer = jms.createProducer().setJMSReplyTo(replyTo);
                producer.setProperty("JMSXGroupID", group.apply(number)).send(destination, Integer.toString(number));
            }
            jms.commit();
        }
        return this;
    }

    /** Returns once there is a reply, and leaves it there. */
    void awaitFirst() {
        try (QueueManager manager = Lanner.connect(url)) {
            await().atMost(AppServer.PATIENCE)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> manager.refresh(replyQueue).messages() > 0);
        }
    }

    /** Waits until the beans have emptied every queue of theirs, after which no second reply can come, and takes the replies. */
    Relayed collect() throws JMSException {
        try (QueueManager manager = Lanner.connect(url);
                var factory = new LannerConnectionFactory(url)) {
            await().atMost(AppServer.PATIENCE).untilAsserted(() -> {
                assertThat(manager.list())
                        .filteredOn(queue -> queue.readers() > 0)
                        .isNotEmpty()
                        .allMatch(queue -> queue.messages() == 0);
                assertThat(manager.refresh(replyQueue).messages()).isGreaterThanOrEqualTo(sent.size());
            });
            JMSConsumer consumer = factory.createContext().createConsumer(new LannerQueue(replyQueue));
            for (Message reply = consumer.receiveNoWait(); reply != null; reply = consumer.receiveNoWait()) {
                replies.add(Integer.valueOf(reply.getBody(String.class)));
                nodes.add(reply.getLongProperty(Relay.NODE));
            }
        }
        return this;
    }
}
