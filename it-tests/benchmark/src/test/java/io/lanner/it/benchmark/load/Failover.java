package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.Replicas;
import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.child.ChildJvm;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;

/**
 * The time from the death of the broker that serves to the next confirmed send. The one that takes over has never
 * served, so it has compiled none of that code and checked no password.
 *
 * @param isSilent whether it is frozen instead of killed, so that it closes no connection, as when a machine is lost
 */
public record Failover(boolean isSilent) implements Workload {
    private static final String QUEUE = "orders";
    private static final int BACKLOG = 2000;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Replicas replicas = Replicas.launch(run, List.of(QUEUE));
        Site site = replicas.site();
        Session session = site.receivingSession(Mode.RECOVERABLE.session);
        MessageProducer producer = site.producer(session, QUEUE, Mode.RECOVERABLE.delivery);
        for (int number = 0; number < BACKLOG; number++) {
            producer.send(session.createTextMessage(Integer.toString(number)));
        }
        try (ChildJvm leader = replicas.leader()) {
            long startNs = System.nanoTime();
            if (isSilent) {
                leader.setPaused(true);
            } else {
                leader.kill();
            }
            sendUntilConfirmed(producer, session.createTextMessage(Integer.toString(BACKLOG)));
            double ms = (System.nanoTime() - startNs) / 1e6;
            audit(site.consumer(session, QUEUE));
            return Map.of(Figure.FAILOVER, ms);
        }
    }

    private static void sendUntilConfirmed(MessageProducer producer, Message message) {
        while (true) {
            try {
                producer.send(message);
                return;
            } catch (JMSException e) {
                // Artemis fails a call that a failover has interrupted, and leaves the retry to its caller.
                System.err.println("Sending again after " + e);
            }
        }
    }

    private static void audit(MessageConsumer consumer) throws JMSException {
        for (int number = 0; number <= BACKLOG; number++) {
            String body = consumer.receive().getBody(String.class);
            if (!body.equals(Integer.toString(number))) {
                throw new IllegalStateException("Message " + body + " came in the place of " + number);
            }
        }
    }
}
