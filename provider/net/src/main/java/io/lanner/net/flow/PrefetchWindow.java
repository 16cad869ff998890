package io.lanner.net.flow;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How many messages a reader may prefetch: about what its consumer gets through in ten milliseconds, and none until it
 * has shown that it is quick. The monitor of its session's prefetched messages guards it.
 */
public final class PrefetchWindow {
    private static final int WARM_UP = 32;
    private static final int MAX_WINDOW = 1024;
    private static final long QUICK_NS = MILLISECONDS.toNanos(10);

    private int streak;
    private int lastCount;
    private long dueNs;

    /**
     * Notes that the consumer has been given messages. Settling them may cost it a round trip, which is not its fault.
     */
    public void delivered(int count, long roundTripNs) {
        lastCount = count;
        dueNs = System.nanoTime() + QUICK_NS + 2 * roundTripNs;
    }

    /** Notes that the consumer wants more, and returns how many it may have. */
    public int next() {
        if (lastCount > 0) {
            boolean quick = System.nanoTime() - dueNs < 0;
            streak = quick
                    ? Math.min(WARM_UP + MAX_WINDOW, streak + lastCount)
                    : Math.min(streak / 2, WARM_UP + lastCount / 2);
            lastCount = 0;
        }
        return Math.max(0, streak - WARM_UP);
    }

    public void reset() {
        streak = 0;
        lastCount = 0;
    }
}
