package io.lanner.net.wire;

/** Tells whether a frame that holds memory which others wait for is moving too slowly. It counts ticks, so a pause of this JVM is one tick. */
final class Pace {
    static final String RULE = "less than 1 MiB a second, while others were waiting for its memory";

    private static final int TICKS = 3000 / Wire.TICK_MS;
    private static final long LEAST_BYTES = 3 << 20;

    private int ticks;
    private long startBytes;

    /** Starts to time a frame, from a count of the bytes that have moved. */
    void restart(long movedBytes) {
        ticks = 0;
        startBytes = movedBytes;
    }

    /** Is called at each tick. */
    boolean isTooSlow(long movedBytes, boolean contended) {
        if (movedBytes - startBytes >= LEAST_BYTES) {
            restart(movedBytes);
        }
        return ++ticks > TICKS && contended;
    }
}
