package io.lanner.trust;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Bounds the work of filling the sets and maps in one serialized object. Shared parts can make one hash code take
 * exponential time, and colliding keys a table quadratic time, and neither can be interrupted.
 *
 * <p>So an object that would take too long to hash is refused before anything can hash it, and the time is checked between
 * any two keys. Two kinds of table are filled only once all of their keys are read. For those the work is done beforehand,
 * where it can be stopped: for a {@code ConcurrentHashMap} here, and for an unmodifiable one by {@link CollSer}.
 */
public final class HashingLimit {
    private static final Duration BASE_TIME = Duration.ofSeconds(3);
    private static final long NANOS_PER_BYTE = 500;

    /** Rows that all share one table come to the square of the stream's size. Only sharing at many levels comes to more. */
    private static final long STEPS_PER_BYTE = 1000;

    private static final long MIN_STEPS = 5_000_000;
    private static final long MAX_STEPS = 250_000_000;

    /** Hashing a cycle goes round it until the stack overflows, which is thousands of times. */
    private static final long MAX_CYCLE_STEPS = 100_000;

    private static final long CYCLE_STEPS_PER_BYTE = 16;

    /** The processor's time is costly to ask for, and most objects are read long before this. */
    private static final long CHECK_INTERVAL_NANOS = 20_000_000;

    /** Says which limit an object is over. */
    public static final class Exceeded extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Exceeded(String reason) {
            super(reason);
        }
    }

    private final long streamBytes;
    private final Duration time;
    private final HashCosts costs = new HashCosts(this::checkTime);
    private final List<Object> read = new ArrayList<>();

    /** Every key that a {@code ConcurrentHashMap} could have. None of them takes longer to fill than this does. */
    private final Set<Object> possibleKeys = new HashSet<>();

    private boolean hasTable;
    private boolean hasConcurrentMap;
    private int measured;
    private int tried;
    private long nextCheckNanos;
    private boolean isTimed;
    private long startNanos;

    /** Takes the processor time that the stream may have. */
    public HashingLimit(long streamBytes, Duration time) {
        this.streamBytes = streamBytes;
        this.time = time;
    }

    /** Returns many times what an ordinary object of some size needs. */
    public static Duration timeFor(long streamBytes) {
        return BASE_TIME.plusNanos(streamBytes * NANOS_PER_BYTE);
    }

    /** Takes a class before the first of its objects is read. A stream without sets and maps has no limit. */
    public void meet(Class<?> type) {
        hasConcurrentMap |= type == ConcurrentHashMap.class;
        if (!hasTable && (Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))) {
            hasTable = true;
            nextCheckNanos = System.nanoTime() + CHECK_INTERVAL_NANOS;
        }
        checkRead();
    }

    /** Takes an object that has been read to its end, before whatever holds it gets it. */
    public void add(Object object) {
        read.add(object);
        checkRead();
    }

    public void checkTime() {
        if (!hasTable || System.nanoTime() - nextCheckNanos < 0) {
            return;
        }
        long nowNanos = processorNanos();
        if (!isTimed) {
            isTimed = true;
            startNanos = nowNanos;
        }
        if (nowNanos - startNanos > time.toNanos()) {
            throw new Exceeded(String.format(
                    Locale.ROOT,
                    "its sets and maps take more than the %.1f s that %d bytes are given. Their keys have equal hash codes,"
                            + " or share many parts. Send them in a list, or use other keys.",
                    time.toMillis() / 1000.0,
                    streamBytes));
        }
        nextCheckNanos = System.nanoTime() + CHECK_INTERVAL_NANOS;
    }

    private void checkRead() {
        for (; hasTable && measured < read.size(); measured++) {
            costs.add(read.get(measured));
            check(costs.of(read.get(measured)));
        }
        for (; hasConcurrentMap && tried < read.size(); tried++) {
            HashCosts.Cost cost = costs.of(read.get(tried));
            if (!cost.isCyclic() && !cost.runsOtherCode()) {
                possibleKeys.add(read.get(tried));
                checkTime();
            }
        }
        checkTime();
    }

    private void check(HashCosts.Cost cost) {
        long most = cost.isCyclic()
                ? MAX_CYCLE_STEPS + streamBytes * CYCLE_STEPS_PER_BYTE
                : Math.min(MAX_STEPS, Math.max(MIN_STEPS, streamBytes * STEPS_PER_BYTE));
        if (cost.steps() > most) {
            throw new Exceeded("it has a collection or record " + (cost.isCyclic() ? "that holds itself, " : "")
                    + "with more than " + most + " parts if those that are shared count each time, which a set or a map"
                    + " could not hash. Share fewer parts, or hold them in arrays.");
        }
    }

    /** A pause or a busy machine does not count, except where the JVM has only the clock, as for a virtual thread. */
    private static long processorNanos() {
        try {
            long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            return nanos >= 0 ? nanos : System.nanoTime();
        } catch (UnsupportedOperationException e) {
            return System.nanoTime();
        }
    }
}
