package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import io.lanner.it.child.DataFiles;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The time from when a send was due to when its message has been received, at a fixed rate.
 *
 * @param reclaiming whether one message in ten goes to a queue that is not read until the end. No file of the journal
 *     then empties by itself, so each that disappears has had its old messages copied.
 */
public record Latency(Mode mode, boolean reclaiming) implements Workload {
    public static final int PER_SECOND = 5000;

    /** Measures this much longer than other workloads, to have enough messages beyond p99.9. */
    public static final int LONGER = 2;

    private static final String TIMED = "timed";
    private static final String STANDING = "standing";
    private static final int WARM_UP_SEQUENCE = 0;
    private static final int MEASURED_SEQUENCE = 1;
    private static final int STANDING_SEQUENCE = 2;
    private static final int SEQUENCES = 3;
    private static final int STANDING_ONE_IN = 10;

    /** Leaves so much waste that reclaiming has begun by the start of the run. */
    private static final int EARLIER_MESSAGES = 30_000;

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = Topology.EMBEDDED.open(run, List.of(TIMED, STANDING));
        Traffic traffic = new Traffic(SEQUENCES);
        Histogram histogram = addTimingReceiver(site, traffic);
        traffic.start();
        Sender sender = new Sender(site, traffic);
        for (int number = 0; reclaiming && number < EARLIER_MESSAGES; number++) {
            sender.send(WARM_UP_SEQUENCE, number, System.nanoTime());
        }

        FixedRate rate = new FixedRate(PER_SECOND);
        rate.run(run.warmUp(), (number, dueNs) -> sender.send(WARM_UP_SEQUENCE, number, dueNs));
        List<Path> files = DataFiles.all(run.data());
        rate.run(
                run.measuring().multipliedBy(LONGER), (number, dueNs) -> sender.send(MEASURED_SEQUENCE, number, dueNs));
        double gone = (double) files.stream().filter(Files::notExists).count();

        receiveStanding(site, traffic);
        traffic.finish();
        return Map.of(
                Figure.P50, histogram.getValueAtPercentile(50) / 1e3,
                Figure.P99, histogram.getValueAtPercentile(99) / 1e3,
                Figure.P999, histogram.getValueAtPercentile(99.9) / 1e3,
                Figure.MAX, histogram.getMaxValue() / 1e3,
                Figure.RECLAIMED, gone);
    }

    private Histogram addTimingReceiver(Site site, Traffic traffic) throws JMSException {
        Histogram histogram = new Histogram(Duration.ofHours(1).toNanos(), 3);
        MessageConsumer consumer = site.consumer(site.receivingSession(mode.session), TIMED);
        Intake intake = traffic.intake();
        traffic.addReceiver(() -> {
            if (intake.poll(consumer) == null) {
                return false;
            }
            if (intake.latest().sequence() == MEASURED_SEQUENCE) {
                histogram.recordValue(System.nanoTime() - intake.latest().dueNs());
            }
            return true;
        });
        return histogram;
    }

    private void receiveStanding(Site site, Traffic traffic) throws JMSException {
        MessageConsumer consumer = site.consumer(site.receivingSession(mode.session), STANDING);
        Intake intake = traffic.intake();
        while (intake.count() < traffic.sentInSequence(STANDING_SEQUENCE)) {
            intake.take(consumer);
        }
    }

    private final class Sender {
        private final MessageProducer timed;
        private final MessageProducer standing;
        private final Outlet outlet;

        Sender(Site site, Traffic traffic) throws JMSException {
            Session session = site.sendingSession(mode.session);
            timed = site.producer(session, TIMED, mode.delivery);
            standing = site.producer(session, STANDING, mode.delivery);
            outlet = traffic.outlet(session);
        }

        void send(int sequence, long number, long dueNs) throws JMSException {
            if (reclaiming && number % STANDING_ONE_IN == 0) {
                standing.send(outlet.next(STANDING_SEQUENCE));
            } else {
                timed.send(outlet.next(sequence, dueNs));
            }
        }
    }
}
