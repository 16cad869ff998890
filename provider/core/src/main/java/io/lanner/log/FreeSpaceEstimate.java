package io.lanner.log;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What a log answers to {@link Log#freeBytes}: the last measurement of the disk, less what has been accepted and was not written by then.
 * Any thread may count a change or read the estimate. Only the thread that writes measures.
 */
public final class FreeSpaceEstimate {
    private static final long IDLE_INTERVAL_NS = Duration.ofSeconds(1).toNanos();

    private static final long BUSY_INTERVAL_NS = Duration.ofMillis(100).toNanos();

    /** Below this, each batch is followed by a measurement. */
    private static final long SCARCE_BYTES = 64 << 20;

    /** About what a put takes besides its value, with what it takes to delete it. */
    private static final int PUT_BYTES = 80;

    private final AtomicLong acceptedBytes = new AtomicLong();

    /** The count of accepted bytes at which the disk will be full. */
    private volatile long fullAtBytes;

    /** It has been read since the last measurement. */
    private volatile boolean isWanted;

    private long writtenBytes;
    private volatile long measuredAtNs = System.nanoTime();

    public long freeBytes() {
        isWanted = true;
        return remainingBytes();
    }

    public void accepted(Change change) {
        acceptedBytes.addAndGet(bytesOf(change));
    }

    /** Hears that an accepted change has been written or refused. */
    public void finished(Change change) {
        writtenBytes += bytesOf(change);
    }

    /** Tells whether a writer that is idle should be woken to measure, since other programs take and free space too. */
    public boolean isOld() {
        return System.nanoTime() - measuredAtNs > IDLE_INTERVAL_NS;
    }

    /** Tells whether a writer that is awake should measure. */
    public boolean isStale() {
        return remainingBytes() < SCARCE_BYTES || (isWanted && System.nanoTime() - measuredAtNs > BUSY_INTERVAL_NS);
    }

    /** Takes the room for new data that the finished changes have left. */
    public void measured(long freeBytes) {
        fullAtBytes = writtenBytes + Math.min(freeBytes, Long.MAX_VALUE / 2);
        measuredAtNs = System.nanoTime();
        isWanted = false;
    }

    private long remainingBytes() {
        return Math.max(0, fullAtBytes - acceptedBytes.get());
    }

    private static long bytesOf(Change change) {
        long bytes = 0;
        // Without an iterator, so that counting cannot fail when the heap is full.
        for (int i = 0; i < change.steps().size(); i++) {
            Change.Step step = change.steps().get(i);
            bytes += step.isDelete() ? 0 : PUT_BYTES + step.length();
        }
        return bytes;
    }
}
