package io.lanner.net.wire;

/**
 * The listener's steady clock, as a client knows it from the readings that it is sent. Each is late by its time on the
 * way, so the one that puts that clock furthest ahead is the best. Its connection's event loop owns it.
 */
public final class ListenerClock {
    /** A reading loses this share of its age, which is more than two clocks drift apart. */
    private static final long DRIFT = 1000;

    private long aheadNs;
    private long heardNs;

    public ListenerClock(long readingNs, long nowNs) {
        this.aheadNs = readingNs - nowNs;
        this.heardNs = nowNs;
    }

    public void heard(long readingNs, long nowNs) {
        aheadNs = Math.max(readingNs - nowNs, aheadNs - (nowNs - heardNs) / DRIFT);
        heardNs = nowNs;
    }

    /** Returns the least that it can have shown at a moment of this JVM's steady clock. */
    long at(long ownNs) {
        return ownNs + aheadNs;
    }
}
