package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Senders of recoverable messages to one queue, which is received from, and audited, only after they have stopped. */
public record SendersOnly(Topology topology, int senders) implements Workload {
    private static final String QUEUE = "orders";

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = topology.open(run, List.of(QUEUE));
        Traffic traffic = new Traffic(senders);
        for (int lane = 0; lane < senders; lane++) {
            addSender(site, traffic, lane);
        }
        traffic.start();
        Thread.sleep(run.warmUp().toMillis());
        long startNs = System.nanoTime();
        long before = traffic.sent();
        Thread.sleep(run.measuring().toMillis());
        double rate = (traffic.sent() - before) * 1e9 / (System.nanoTime() - startNs);
        traffic.finish();
        return Map.of(Figure.RATE, rate);
    }

    private static void addSender(Site site, Traffic traffic, int lane) throws JMSException {
        Session sending = site.sendingSession(Mode.RECOVERABLE.session);
        MessageProducer producer = site.producer(sending, QUEUE, Mode.RECOVERABLE.delivery);
        Outlet outlet = traffic.outlet(sending);
        Session receiving = site.receivingSession(Mode.TRANSACTED.session);
        Intake intake = traffic.intake();
        // Made late, or a peer would send messages ahead to it.
        List<MessageConsumer> consumer = new ArrayList<>();
        traffic.addThread("sender", () -> producer.send(outlet.next(lane)), () -> {
            if (consumer.isEmpty()) {
                consumer.add(site.consumer(receiving, QUEUE));
            }
            return Mode.TRANSACTED.receiveBatch(receiving, () -> intake.poll(consumer.get(0)) != null);
        });
    }
}
