package io.lanner.support;

/** The waits between attempts, which double up to a limit. Not thread-safe. */
public final class Backoff {
    private final long firstMs;
    private final long maxMs;
    private long lastMs;

    public Backoff(long firstMs, long maxMs) {
        this.firstMs = firstMs;
        this.maxMs = maxMs;
    }

    public long nextMs() {
        lastMs = Math.min(maxMs, Math.max(firstMs, 2 * lastMs));
        return lastMs;
    }

    public boolean isLongest() {
        return lastMs == maxMs;
    }

    public void reset() {
        lastMs = 0;
    }
}
