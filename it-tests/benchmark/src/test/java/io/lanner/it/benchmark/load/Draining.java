package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A remote consumer empties a backlog of recoverable messages, again and again. Only the receiving is timed, so it shows what acknowledging costs. */
public record Draining(int sessionMode) implements Workload {
    private static final String QUEUE = "backlog";
    private static final int BACKLOG = 20_000;
    private static final int PER_COMMIT = 1000;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = Topology.TCP.open(run, List.of(QUEUE));
        Rounds rounds = new Rounds(site, sessionMode);
        rounds.rateOver(run.warmUp().dividedBy(2));
        double rate = rounds.rateOver(run.measuring());
        Receipts.audit(List.of(rounds.intake.receipts()), 1, rounds.outlet::count);
        return Map.of(Figure.RATE, rate);
    }

    private static final class Rounds {
        private final Session sending;
        private final MessageProducer producer;
        private final MessageConsumer consumer;
        private final Outlet outlet;
        private final Intake intake = new Intake(1);

        Rounds(Site site, int sessionMode) throws JMSException {
            this.sending = site.sendingSession(Session.SESSION_TRANSACTED);
            this.producer = site.producer(sending, QUEUE, DeliveryMode.PERSISTENT);
            this.consumer = site.consumer(site.receivingSession(sessionMode), QUEUE);
            this.outlet = new Outlet(sending, 1);
        }

        /** Goes on until the receiving has taken so long. */
        double rateOver(Duration least) throws JMSException {
            long messages = 0;
            long receivingNs = 0;
            do {
                for (int sent = 1; sent <= BACKLOG; sent++) {
                    producer.send(outlet.next(0));
                    if (sent % PER_COMMIT == 0) {
                        sending.commit();
                    }
                }
                long startNs = System.nanoTime();
                for (int i = 0; i < BACKLOG; i++) {
                    intake.take(consumer);
                }
                receivingNs += System.nanoTime() - startNs;
                messages += BACKLOG;
            } while (receivingNs < least.toNanos());
            return messages * 1e9 / receivingNs;
        }
    }
}
