package io.lanner.log;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What a log answers to {@link Log#freeBytes}: the last measurement of the disk, less what has been accepted and was not written by then.
 * Any thread may count a change or read the estimate. Only the thread that writes measures.
 *
 * <p>A single reading can end a subscription, so none may be out of date. A busy writer measures whether or not anyone reads. While it is
 * idle, a reading adds what the disk has gained or lost since.
 */
public final class FreeSpaceEstimate {
    /** Asks the disk how much it could take, before anything is set aside. */
    public interface DiskSpace {
        long bytes() throws IOException;
    }

    private static final long INTERVAL_NS = Duration.ofMillis(100).toNanos();

    /** Below this, each batch is followed by a measurement. */
    private static final long SCARCE_BYTES = 64 << 20;

    /** About what a put takes besides its value, with what it takes to delete it. */
    private static final int PUT_BYTES = 80;

    private final DiskSpace disk;
    private final AtomicLong acceptedBytes = new AtomicLong();

    /** The count of accepted bytes at which the disk will be full. */
    private volatile long fullAtBytes;

    private volatile long measuredDiskBytes;
    private volatile long measuredAtNs = System.nanoTime();
    private long writtenBytes;

    public FreeSpaceEstimate(DiskSpace disk) {
        this.disk = disk;
    }

    public long freeBytes() {
        long gained = isOld() ? diskBytes() - measuredDiskBytes : 0;
        return Math.max(0, remainingBytes() + gained);
    }

    public void accepted(Change change) {
        acceptedBytes.addAndGet(bytesOf(change));
    }

    /** Hears that an accepted change has been written or refused. */
    public void finished(Change change) {
        writtenBytes += bytesOf(change);
    }

    /** Tells whether a writer that is awake should measure. */
    public boolean isStale() {
        return remainingBytes() < SCARCE_BYTES || isOld();
    }

    /** Takes the room for new data that the finished changes have left. */
    public void measured(long freeBytes) {
        measuredDiskBytes = diskBytes();
        fullAtBytes = writtenBytes + Math.min(freeBytes, Long.MAX_VALUE / 4);
        measuredAtNs = System.nanoTime();
    }

    private boolean isOld() {
        return System.nanoTime() - measuredAtNs > INTERVAL_NS;
    }

    private long remainingBytes() {
        return fullAtBytes - acceptedBytes.get();
    }

    private long diskBytes() {
        try {
            return Math.min(disk.bytes(), Long.MAX_VALUE / 4);
        } catch (IOException unknown) {
            return measuredDiskBytes;
        }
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
