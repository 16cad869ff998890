package io.lanner.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How many messages a reader may be sent ahead: about what its consumer gets through in ten milliseconds, and none until it has
 * shown that it is quick. Its port's {@link ReadAhead} guards it.
 */
final class Pace {
    private static final int PROOF = 32;
    private static final int MAX_WINDOW = 1024;
    private static final long QUICK_NS = MILLISECONDS.toNanos(10);

    private int streak;
    private int lastCount;
    private long dueNs;

    /** Notes that the consumer has been given messages. Settling them may cost it a round trip, which is not its fault. */
    void supplied(int count, long roundTripNs) {
        lastCount = count;
        dueNs = System.nanoTime() + QUICK_NS + 2 * roundTripNs;
    }

    /** Notes that the consumer wants more, and returns how many it may have. */
    int window() {
        if (lastCount > 0) {
            boolean quick = System.nanoTime() - dueNs < 0;
            streak = quick
                    ? Math.min(PROOF + MAX_WINDOW, streak + lastCount)
                    : Math.min(streak / 2, PROOF + lastCount / 2);
            lastCount = 0;
        }
        return Math.max(0, streak - PROOF);
    }

    void reset() {
        streak = 0;
        lastCount = 0;
    }
}
