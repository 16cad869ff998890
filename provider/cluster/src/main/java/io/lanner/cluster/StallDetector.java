package io.lanner.cluster;

import java.time.Duration;
import java.util.Optional;

/** Notices that something has stayed the same for too long. Not thread-safe. */
final class StallDetector {
    private final long limitNs;
    private Optional<?> last = Optional.empty();
    private long sinceNs;

    StallDetector(Duration limit) {
        this.limitNs = limit.toNanos();
    }

    /** Takes the state, or nothing while all is well. It tells of a stall once for each time that the limit passes. */
    boolean lasts(Optional<?> state) {
        long nowNs = System.nanoTime();
        boolean isSame = state.isPresent() && state.equals(last);
        boolean isOver = isSame && nowNs - sinceNs > limitNs;
        if (!isSame || isOver) {
            last = state;
            sinceNs = nowNs;
        }
        return isOver;
    }
}
