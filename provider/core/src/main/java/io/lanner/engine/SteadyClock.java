package io.lanner.engine;

import io.lanner.support.Clock;

/**
 * The wall clock with its steps taken out. It reads the same as the wall clock until someone sets that, and then goes on
 * as if no one had. A step would otherwise expire waiting messages at once, or hold a retry back for as long as the step.
 * Thread-safe.
 */
final class SteadyClock {
    /** The two clocks are not read at one instant, so a smaller difference is no step. */
    private static final long SMALLEST_STEP_MS = 50;

    private final Clock clock;
    private final long originMs;

    private volatile long leadMs;

    SteadyClock(Clock clock) {
        this.clock = clock;
        this.originMs = offsetMs(clock);
    }

    long nowMs() {
        long wallMs = clock.nowMs();
        if (Math.abs(originMs + clock.elapsedMs() - wallMs - leadMs) < SMALLEST_STEP_MS) {
            return wallMs + leadMs;
        }
        long measuredMs = originMs - offsetMs(clock);
        leadMs = Math.abs(measuredMs) < SMALLEST_STEP_MS ? 0 : measuredMs;
        return clock.nowMs() + leadMs;
    }

    /** Returns how far it is ahead of the wall clock. */
    long leadMs() {
        nowMs();
        return leadMs;
    }

    /** Tries again if the thread was paused between the readings. */
    private static long offsetMs(Clock clock) {
        while (true) {
            long beforeMs = clock.elapsedMs();
            long wallMs = clock.nowMs();
            if (clock.elapsedMs() - beforeMs < SMALLEST_STEP_MS / 2) {
                return wallMs - beforeMs;
            }
        }
    }
}
