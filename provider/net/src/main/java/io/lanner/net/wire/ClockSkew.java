package io.lanner.net.wire;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;

/**
 * How far this machine's wall clock is ahead of one client's. It is worked out anew for each call that has timers,
 * since either clock can step at any time. Its connection's event loop owns it.
 */
public final class ClockSkew {
    /**
     * A skew is kept while it is right to within this at most, or its jitter would reorder messages with the same
     * delay.
     */
    private static final long JITTER_MS = 100;

    private long skewMs;

    /** Reads a {@link SendTime}, and returns what must be added to the times of the messages that follow it. */
    public long read(ByteBuf in) {
        long sinceMs = System.currentTimeMillis() - in.readLong();
        long heldMs = NANOSECONDS.toMillis(in.readLong());
        long oldestMs = Math.max(heldMs, NANOSECONDS.toMillis(System.nanoTime() - in.readLong()));
        long toleranceMs = in.readLong();
        // Their true age lies between how long the client held them, and that with their time on the way.
        long leastMs = sinceMs - oldestMs;
        long mostMs = sinceMs - heldMs;
        long jitterMs = Math.min(Math.min(JITTER_MS, toleranceMs), Math.abs(skewMs) / 2);
        if (skewMs == 0 || skewMs < leastMs - jitterMs || skewMs > mostMs + jitterMs) {
            // Where the clocks may agree, a receiver sees exactly the times that the sender saw.
            skewMs = leastMs <= toleranceMs && mostMs >= -toleranceMs ? 0 : leastMs;
        }
        return skewMs;
    }
}
