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
    private static final String KEY = "lane";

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

    private String queueName(int lane) {
        return routing == Routing.QUEUES ? "queue-" + lane : "shared";
    }

    private void listen(Session session, Intake intake, Lead lead) throws JMSException {
        for (int lane = 0; lane < listeners; lane++) {
            String selector = routing == Routing.SELECTORS ? KEY + " = " + lane : null;
            MessageConsumer consumer = session.createConsumer(session.createQueue(queueName(lane)), selector);
            consumer.setMessageListener(new LaneListener(lane, intake, lead));
        }
    }

    private void addSender(Site site, Traffic traffic, Lead lead) throws JMSException {
        Session session = site.sendingSession(Mode.EXPRESS.session);
        MessageProducer producer = session.createProducer(null);
        producer.setDeliveryMode(Mode.EXPRESS.delivery);
        List<Queue> queues = new ArrayList<>();
        for (int lane = 0; lane < listeners; lane++) {
            queues.add(session.createQueue(queueName(lane)));
        }
        Outlet outlet = traffic.outlet(session);
        traffic.addSender(() -> {
            lead.beforeSend(outlet.count());
            int lane = (int) (outlet.count() % listeners);
            Message message = outlet.next(lane);
            message.setIntProperty(KEY, lane);
            producer.send(queues.get(lane), message);
        });
    }

    private record LaneListener(int lane, Intake intake, Lead lead) implements MessageListener {
        @Override
        public void onMessage(Message message) {
            try {
                intake.accept(message);
                if (intake.latest().lane() != lane) {
                    throw new IllegalStateException("Listener " + lane + " had another's message");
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
