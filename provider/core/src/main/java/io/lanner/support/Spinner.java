package io.lanner.support;

import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/**
 * Stays awake for a moment before a wait. Putting a thread to sleep and waking it takes longer than an express message's whole
 * way, and about as long as a fast disk's sync. Where waits outlast the moment it soon stops trying, and so costs next to nothing.
 *
 * <p>Each place that waits has its own. Threads that share one can only disturb its guesses.
 */
public final class Spinner {
    private static final long MOMENT_NS = 250_000;
    private static final int MAX_DOUBLINGS = 10;

    private boolean spinning;
    private long startNs;
    private int misses;
    private int skips;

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
        if (skips > 0) {
            skips--;
            return false;
        }
        if (!spinning) {
            spinning = true;
            startNs = System.nanoTime();
        } else if (System.nanoTime() - startNs > MOMENT_NS) {
            spinning = false;
            skips = (1 << misses) - 1;
            misses = Math.min(MAX_DOUBLINGS, misses + 1);
            return false;
        }
        Thread.yield();
        return true;
    }

    /** Notes that what it was waiting for has come. */
    public void succeeded() {
        if (spinning) {
            spinning = false;
            misses = Math.max(0, misses - 1);
        }
    }
}
