package io.lanner.it.kills;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.it.child.ChildJvm;
import io.lanner.it.kills.Report.Step;
import io.lanner.it.kills.Victim.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchService;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Starts and kills one {@link Victim} after another on the same data, and passes their reports to the audits. */
final class Killer {
    /** When a kill comes. */
    enum Moment {
        /** While the store opens and the branches in doubt are resolved. */
        RECOVERY,
        /** Among the first messages, which include those that the last kill returned. */
        EARLY,
        /** Just after a segment has filled, while it is sealed and another is made. */
        ROLL,
        /** Just after a segment has been freed, when the store goes on to the next. */
        RECLAIMING,
        /** Anywhere in the work of the first few segments. */
        LATE
    }

    private static final List<String> QUICK_START =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto", "-Xms128m", "-Xmx128m");

    /** Nothing is dead-lettered, and nothing waits for a retry while later messages pass it. */
    private static final String SETTINGS = """
            queue.incoming.maxDeliveries=0
            queue.incoming.retryDelay=0
            queue.relayed.maxDeliveries=0
            queue.relayed.retryDelay=0
            queue.parked.maxDeliveries=0
            queue.parked.retryDelay=0
            """;

    private final Path data;
    private final Random random;
    private final Map<Sequence, Audit> audits = Map.of(Sequence.FLOW, new Audit(), Sequence.PARKED, new Audit());
    private final Map<Step, Integer> counts = new EnumMap<>(Step.class);
    private long lastRecoveryNs = MILLISECONDS.toNanos(300);
    private int life;

    Killer(Path data, long seed) throws IOException {
        this.data = Files.createDirectories(data);
        this.random = new Random(seed);
        Files.writeString(data.resolve("lanner.properties"), SETTINGS);
    }

    void startAndKill(Moment moment) throws IOException, InterruptedException {
        try (ChildJvm child = start(Task.WORK)) {
            await(child, Step.STARTING, 1);
            long spreadNs = approach(moment, child);
            NANOSECONDS.sleep((long) (random.nextDouble() * spreadNs));
            child.kill();
            readRest(child);
        }
    }

    void drain() throws IOException, InterruptedException {
        try (ChildJvm child = start(Task.DRAIN)) {
            readRest(child);
            child.expectExit(0);
        }
    }

    Audit audit(Sequence sequence) {
        return audits.get(sequence);
    }

    int count(Step step) {
        return counts.getOrDefault(step, 0);
    }

    private ChildJvm start(Task task) throws IOException {
        life++;
        List<?> arguments = List.of(
                data,
                task,
                life,
                audit(Sequence.FLOW).nextNumber(),
                audit(Sequence.PARKED).nextNumber());
        return new ChildJvm(QUICK_START, Victim.class.getName(), arguments, data.resolveSibling("errors.log"));
    }

    /** Waits until the moment begins, and returns for how many nanoseconds it lasts. */
    private long approach(Moment moment, ChildJvm child) throws IOException, InterruptedException {
        if (moment == Moment.RECOVERY) {
            return lastRecoveryNs;
        }
        long startNs = System.nanoTime();
        await(child, Step.RECOVERED, 1);
        lastRecoveryNs = System.nanoTime() - startNs;
        if (moment == Moment.EARLY) {
            return MILLISECONDS.toNanos(60);
        }
        if (moment == Moment.LATE) {
            await(child, Step.SENT, random.nextInt(10, 80));
        } else {
            // The files that a start makes and deletes come first.
            await(child, Step.SENT, 10);
            awaitFile(child, moment == Moment.ROLL ? ENTRY_CREATE : ENTRY_DELETE);
        }
        return MILLISECONDS.toNanos(20);
    }

    private void awaitFile(ChildJvm child, WatchEvent.Kind<Path> event) throws IOException, InterruptedException {
        try (WatchService watcher = data.getFileSystem().newWatchService()) {
            data.resolve("store").register(watcher, event);
            if (watcher.poll(1, MINUTES) == null) {
                throw new AssertionError("Life " + life + " had no " + event + ":\n" + child.errors());
            }
        }
    }

    private void await(ChildJvm child, Step step, int times) throws IOException {
        int goal = count(step) + times;
        while (count(step) < goal) {
            String line = child.readLine();
            if (line == null) {
                throw new AssertionError("Life " + life + " ended before " + step + ":\n" + child.errors());
            }
            accept(Report.parse(line));
        }
    }

    private void readRest(ChildJvm child) throws IOException {
        for (String line = child.readLine(); line != null; line = child.readLine()) {
            accept(Report.parse(line));
        }
    }

    private void accept(Report report) {
        counts.merge(report.step(), 1, Integer::sum);
        audit(report.sequence()).accept(report);
    }
}
