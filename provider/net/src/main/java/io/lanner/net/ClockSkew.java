package io.lanner.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;

/**
 * How far this machine's wall clock is ahead of one client's. It is worked out anew for each call that has timers, since
 * either clock can step at any time. Its connection's event loop owns it.
 */
final class ClockSkew {
    /** Clocks that differ by less agree, and a receiver then sees exactly the times that the sender saw. */
    private static final long AGREEMENT_MS = 1000;

    /** A skew is kept while it is right to within this, or its jitter would reorder messages with the same delay. */
    private static final long JITTER_MS = 100;

    private long skewMs;

    /** Reads a {@link SendTime}, and returns what must be added to the times of the messages that follow it. */
    long read(ByteBuf in) {
        long sinceMs = System.currentTimeMillis() - in.readLong();
        long heldMs = NANOSECONDS.toMillis(in.readLong());
        long oldestMs = Math.max(heldMs, NANOSECONDS.toMillis(System.nanoTime() - in.readLong()));
        // Their true age lies between how long the client held them, and that with their time on the way.
        long leastMs = sinceMs - oldestMs;
        long mostMs = sinceMs - heldMs;
        if (skewMs == 0 || skewMs < leastMs - JITTER_MS || skewMs > mostMs + JITTER_MS) {
            skewMs = leastMs <= AGREEMENT_MS && mostMs >= -AGREEMENT_MS ? 0 : leastMs;
        }
        return skewMs;
    }
}
