package io.lanner.it.benchmark.provider;

import static org.awaitility.Awaitility.await;

import io.lanner.cluster.raft.BareRatis;
import io.lanner.cluster.testing.ClusterLayout;
import io.lanner.it.benchmark.load.Figure;
import io.lanner.it.benchmark.load.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The most that senders who each wait for their confirmation could get from Ratis: three servers with no clients, no
 * queues and no store, and one entry after another with a KiB from each sender.
 */
public record RatisLimit(int senders) implements Workload {
    @Override
    public Map<Figure, Double> run(RunSettings run) throws IOException {
        ClusterLayout layout = ClusterLayout.ofThree(run.data(), run.data().resolve("keys"));
        for (String name : layout.names().subList(1, layout.names().size())) {
            RemoteBroker.start(run, "-" + name, RatisLimit.class, List.of(layout.data(name)));
        }
        BareRatis leader = new BareRatis(layout.data(layout.names().get(0)));
        await().atMost(run.limit()).until(leader::leads);
        commitFor(leader, run.warmUp());
        return Map.of(Figure.RATE, senders * commitFor(leader, run.measuring()));
    }

    /** Runs a follower. Takes its data directory and the run's settings. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        RemoteBroker.prepare(arguments, 1);
        var unused = new BareRatis(Path.of(arguments[0]));
        RemoteBroker.serve();
    }

    /** Returns the entries a second. */
    private double commitFor(BareRatis leader, Duration time) throws IOException {
        byte[] entry = new byte[senders << 10];
        long startNs = System.nanoTime();
        long entries = 0;
        for (; System.nanoTime() - startNs < time.toNanos(); entries++) {
            leader.commit(entry);
        }
        return entries * 1e9 / (System.nanoTime() - startNs);
    }
}
