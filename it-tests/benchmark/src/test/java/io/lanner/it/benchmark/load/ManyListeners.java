package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One sender's express messages go in turn to each of many listeners, which share a session and so a thread. */
public record ManyListeners(Routing routing, int listeners) implements Workload {
    private static final String KEY = "sequence";

    public enum Routing {
        /** Each listener has a queue of its own. */
        QUEUES,
        /** All listen to one queue, each with a selector of its own. */
        SELECTORS
    }

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        List<String> names =
                IntStream.range(0, listeners).mapToObj(this::queueName).toList();
        Site site = Topology.EMBEDDED.open(run, names.stream().distinct().toList());
        Traffic traffic = new Traffic(listeners);
        Lead lead = new Lead();
        try (Connection connection = site.receivingConnection()) {
            listen(connection.createSession(Mode.EXPRESS.session), traffic.intake(), lead);
            connection.start();
            addSender(site, traffic, lead);
            return traffic.measure(run, 1);
        }
    }

    private String queueName(int sequence) {
        return routing == Routing.QUEUES ? "queue-" + sequence : "shared";
    }

    private void listen(Session session, Intake intake, Lead lead) throws JMSException {
        for (int sequence = 0; sequence < listeners; sequence++) {
            String selector = routing == Routing.SELECTORS ? KEY + " = " + sequence : null;
            MessageConsumer consumer = session.createConsumer(session.createQueue(queueName(sequence)), selector);
            consumer.setMessageListener(new SequenceListener(sequence, intake, lead));
        }
    }

    private void addSender(Site site, Traffic traffic, Lead lead) throws JMSException {
        Session session = site.sendingSession(Mode.EXPRESS.session);
        MessageProducer producer = session.createProducer(null);
        producer.setDeliveryMode(Mode.EXPRESS.delivery);
        List<Queue> queues = new ArrayList<>();
        for (int sequence = 0; sequence < listeners; sequence++) {
            queues.add(session.createQueue(queueName(sequence)));
        }
        Outlet outlet = traffic.outlet(session);
        traffic.addSender(() -> {
            lead.beforeSend(outlet.count());
            int sequence = (int) (outlet.count() % listeners);
            Message message = outlet.next(sequence);
            message.setIntProperty(KEY, sequence);
            producer.send(queues.get(sequence), message);
        });
    }

    private record SequenceListener(int sequence, Intake intake, Lead lead) implements MessageListener {
        @Override
        public void onMessage(Message message) {
            try {
                intake.accept(message);
                if (intake.latest().sequence() != sequence) {
                    throw new IllegalStateException("Listener " + sequence + " had another's message");
                }
                lead.afterReceive(intake.count());
            } catch (JMSException | RuntimeException e) {
                // A provider would answer an exception with a redelivery, and the run would go on.
                Thread thread = Thread.currentThread();
                Thread.getDefaultUncaughtExceptionHandler().uncaughtException(thread, e);
            }
        }
    }
}
