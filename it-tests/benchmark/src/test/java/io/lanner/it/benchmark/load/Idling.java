package io.lanner.it.benchmark.load;

import io.lanner.it.benchmark.provider.RunSettings;
import io.lanner.it.benchmark.provider.Site;
import io.lanner.it.benchmark.provider.Topology;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The CPU that a broker uses once it has passed a message, while a listener waits for the next. */
public record Idling() implements Workload {
    private static final String QUEUE = "quiet";

    @Override
    public Map<Figure, Double> run(RunSettings run) throws Exception {
        Site site = Topology.EMBEDDED.open(run, List.of(QUEUE));
        AtomicInteger strays = new AtomicInteger();
        StartUp.passOneMessage(site, QUEUE).setMessageListener(message -> strays.incrementAndGet());
        // The first reading loads classes, and must not keep the compilers busy during the second.
        spendingOver(run.warmUp());
        Spending spent = spendingOver(run.measuring());
        if (strays.get() > 0) {
            throw new IllegalStateException("A message came that was never sent, or came twice");
        }
        double seconds = run.measuring().toMillis() / 1e3;
        return Map.of(
                Figure.IDLE_THREADS, spent.threadsCpuNs() / 1e3 / seconds,
                Figure.IDLE_PROCESS, spent.processCpuNs() / 1e3 / seconds);
    }

    private static Spending spendingOver(Duration time) throws IOException, InterruptedException {
        Spending before = Spending.soFar();
        Thread.sleep(time.toMillis());
        return Spending.soFar().since(before);
    }
}
