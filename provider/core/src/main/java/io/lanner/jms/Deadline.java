package io.lanner.jms;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** When a receive gives up. */
record Deadline(long startNs, long timeoutNs) {
    static final Deadline NOW = new Deadline(0, 0);

    /** Takes a timeout as {@code receive} does: 0 is no limit. */
    static Deadline afterMs(long timeoutMs) {
        if (timeoutMs < 0) {
            return NOW;
        }
        return new Deadline(System.nanoTime(), timeoutMs == 0 ? Long.MAX_VALUE : MILLISECONDS.toNanos(timeoutMs));
    }

    long remainingNs() {
        return timeoutNs == 0 ? 0 : timeoutNs - (System.nanoTime() - startNs);
    }

    boolean hasPassed() {
        return remainingNs() <= 0;
    }
}
