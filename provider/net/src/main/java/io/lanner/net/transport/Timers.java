package io.lanner.net.transport;

import io.lanner.spi.message.Envelope;

/** Says how far two clocks may differ before that matters to a message's timers. */
public final class Timers {
    /** Clocks that differ by less agree whatever the timers, since reading them is no more exact. */
    private static final long MIN_TOLERANCE_MS = 20;

    public static final long MAX_TOLERANCE_MS = 1000;

    private static final long SHARE = 10;

    private Timers() {}

    /** Returns a small share of the shortest time that a message has left, as of a time by its own clock. */
    public static long toleranceMs(Envelope message, long nowMs) {
        long shortestMs = Long.MAX_VALUE;
        if (message.arrivalDeadline() != 0) {
            shortestMs = message.arrivalDeadline() - nowMs;
        }
        if (message.delayedUntil() > nowMs) {
            shortestMs = Math.min(shortestMs, message.delayedUntil() - nowMs);
        }
        return Math.max(MIN_TOLERANCE_MS, Math.min(MAX_TOLERANCE_MS, shortestMs / SHARE));
    }
}
