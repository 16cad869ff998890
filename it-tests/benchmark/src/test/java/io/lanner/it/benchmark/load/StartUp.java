package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;

/** The time from starting a broker on an empty directory, in a cold JVM, to having received a recoverable message. */
public record StartUp() implements Workload {
    private static final String QUEUE = "first";

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        long startNs = System.nanoTime();
        passOneMessage(Topology.EMBEDDED.open(run, List.of(QUEUE)), QUEUE);
        return Map.of(Figure.START, (System.nanoTime() - startNs) / 1e6);
    }

    /** Sends, receives and checks a message, and returns the consumer that had it. */
    static MessageConsumer passOneMessage(Site site, String queue) throws JMSException {
        Session session = site.receivingSession(Mode.RECOVERABLE.session);
        site.producer(session, queue, Mode.RECOVERABLE.delivery).send(new Outlet(session, 1).next(0));
        MessageConsumer consumer = site.consumer(session, queue);
        new Intake(1).take(consumer);
        return consumer;
    }
}
