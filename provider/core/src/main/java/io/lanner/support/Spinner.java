package io.lanner.support;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Stays awake for a moment before a wait. Putting a thread to sleep and waking it takes longer than an express message's
 * whole way, and about as long as a fast disk's sync. Where waits outlast the moment it soon stops trying, and so costs next
 * to nothing.
 *
 * <p>It yields as it spins. If other work keeps the cores busy, that costs a whole time slice where a sleeper would have been
 * woken at once, so all spinners then rest. They rest together, since one that yields among sleepers always comes last.
 *
 * <p>That rest is shared by the whole JVM, so the system property {@code lanner.spin=false} turns all spinning off.
 *
 * <p>Each place that waits has its own. Threads that share one can only disturb its guesses.
 */
public final class Spinner {
    static final boolean ENABLED = Boolean.parseBoolean(System.getProperty("lanner.spin", "true"));

    private static final long MOMENT_NS = 250_000;
    private static final int MAX_DOUBLINGS = 10;

    /** A wait that overruns by this much, while next to no other ends, has lost its core to a thread that does not yield. */
    private static final long DISPLACED_NS = 1_000_000;

    /** How many ordinary waits make up for one displacement. A collection or a hypervisor causes one now and then. */
    private static final int DISPLACEMENT_DEBT = 16;

    private static final int MAX_DEBT = 8 * DISPLACEMENT_DEBT;
    private static final long REST_NS = 500_000_000;

    private static final int FEW_WAITS = 8;
    private static final AtomicInteger ENDED_WAITS = new AtomicInteger();

    private static volatile long restEndsNs = System.nanoTime();

    private long momentNs = MOMENT_NS;
    private boolean spinning;
    private long startNs;
    private int endedBefore;
    private int misses;
    private int skips;
    private int debt;

    public void setMomentNs(long nanoseconds) {
        momentNs = nanoseconds;
    }

    public void spinUntilDone(Future<?> result) {
        if (!result.isDone()) {
            spinUntil(result::isDone);
        }
    }

    /** Returns when a condition holds, or it is time to sleep. */
    public void spinUntil(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (!spin()) {
                return;
            }
        }
        succeeded();
    }

    /** Lets any thread with work to do have the core, and returns true; or returns false, as it is time to sleep. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    public boolean spin() {
        if (!ENABLED) {
            return false;
        }
        if (skips > 0) {
            skips--;
            return false;
        }
        long nowNs = System.nanoTime();
        if (!spinning) {
            spinning = nowNs - restEndsNs >= 0;
            startNs = nowNs;
            endedBefore = ENDED_WAITS.get();
        } else if (nowNs - startNs > momentNs) {
            skips = (1 << misses) - 1;
            misses = Math.min(MAX_DOUBLINGS, misses + 1);
            stop(nowNs);
        }
        if (spinning) {
            Thread.yield();
        }
        return spinning;
    }

    /** Notes that what it was waiting for has come. */
    public void succeeded() {
        if (spinning) {
            misses = Math.max(0, misses - 1);
            stop(System.nanoTime());
        }
    }

    private void stop(long nowNs) {
        spinning = false;
        int endedMeanwhile = ENDED_WAITS.getAndIncrement() - endedBefore;
        boolean displaced = nowNs - startNs > momentNs + DISPLACED_NS && endedMeanwhile < FEW_WAITS;
        debt = displaced ? debt + DISPLACEMENT_DEBT : Math.max(0, debt - 1);
        if (debt > MAX_DEBT) {
            debt = 0;
            restEndsNs = nowNs + REST_NS;
        }
    }
}
