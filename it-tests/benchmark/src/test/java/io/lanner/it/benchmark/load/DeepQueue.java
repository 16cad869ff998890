package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.Map;

/** One thread commits 100 sends and then 100 receives on a queue, which therefore keeps its backlog throughout. */
public record DeepQueue(int backlog) implements Workload {
    private static final String QUEUE = "backlog";
    private static final Mode MODE = Mode.TRANSACTED;
    private static final int OLD_SEQUENCE = 0;
    private static final int NEW_SEQUENCE = 1;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = Topology.EMBEDDED.open(run, List.of(QUEUE));
        Traffic traffic = new Traffic(2);
        Prefill.send(site, traffic, QUEUE, OLD_SEQUENCE, backlog);
        Session session = site.receivingSession(MODE.session);
        MessageProducer producer = site.producer(session, QUEUE, MODE.delivery);
        MessageConsumer consumer = site.consumer(session, QUEUE);
        Outlet outlet = traffic.outlet(session);
        Intake intake = traffic.intake();
        Traffic.Sending turnOver = () -> {
            for (int i = 0; i < MODE.batch; i++) {
                producer.send(outlet.next(NEW_SEQUENCE));
            }
            session.commit();
            for (int i = 0; i < MODE.batch; i++) {
                intake.take(consumer);
            }
            session.commit();
        };
        Traffic.Receiving one = () -> intake.poll(consumer) != null;
        traffic.addThread("client", turnOver, () -> MODE.receiveBatch(session, one));
        return traffic.measure(run, 1);
    }
}
