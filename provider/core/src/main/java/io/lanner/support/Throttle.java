package io.lanner.support;

/** Lets a warning through at most once in an interval, so that what repeats cannot flood the log. Not thread-safe. */
public final class Throttle {
    private final long intervalMs;
    private long nextMs;

    public Throttle(long intervalMs) {
        this.intervalMs = intervalMs;
    }

    /** Tells whether one may pass now, and if so begins the next interval. */
    public boolean passes(long nowMs) {
        if (nowMs < nextMs) {
            return false;
        }
        nextMs = nowMs + intervalMs;
        return true;
    }
}
