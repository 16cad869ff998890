package io.lanner.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.FreeSpaceEstimate;
import io.lanner.store.file.RingFormat;
import io.lanner.store.file.StoreErrors;
import io.lanner.store.file.UnsyncedRing;
import io.lanner.store.file.UnsyncedWrite;
import io.lanner.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What waits for the committer. Any thread adds to it without blocking; its monitor guards it and the ring. */
final class WriteQueue {
    sealed interface Work permits Request, RingWrites {
        Change change();
    }

    /** A change, what the committer runs once that is synced and before it writes more, and the future that confirms it. */
    record Request(Change change, Runnable whenSynced, CompletableFuture<Void> done) implements Work {}

    /** A run of unsynced writes that the ring holds, and the number of the last. */
    record RingWrites(Change change, long last) implements Work {}

    /** Everything that was waiting, in the order of the calls, and how many requests are among it. */
    record Batch(List<Work> work, int requests, boolean isFinal) {}

    private static final CompletableFuture<Void> ACCEPTED = completedFuture(null);

    /** How long an unsynced write waits for a change to share a sync with. */
    private static final Duration SYNC_DELAY = Duration.ofMillis(500);

    private final UnsyncedRing ring;
    private final RecordIndex index;
    private final FreeSpaceEstimate estimate;
    private final int segmentBytes;
    private List<Work> work = new ArrayList<>();

    /** The unsynced writes since the last request. */
    private Change unsynced = new Change();

    private int unsyncedCount;
    private long firstUnsyncedNs;
    private long unsyncedDeleteBytes;
    private boolean closing;
    private boolean isWoken;

    /** How many requests there are, for the committer to watch without the monitor. */
    private volatile int waiting;

    private @Nullable MessageQueueException refusal;

    WriteQueue(UnsyncedRing ring, RecordIndex index, FreeSpaceEstimate estimate, int segmentBytes) {
        this.ring = ring;
        this.index = index;
        this.estimate = estimate;
        this.segmentBytes = segmentBytes;
    }

    /** Has the unsynced writes that the last run left written. It comes before any other call. */
    synchronized CompletableFuture<Void> recover(RingFormat.Recovered left) {
        work.add(new RingWrites(left.change(), left.ringSequence()));
        return append(new Change());
    }

    CompletableFuture<Void> append(Change change) {
        return append(change, () -> {});
    }

    synchronized CompletableFuture<Void> append(Change change, Runnable whenSynced) {
        if (refusal != null) {
            return failedFuture(refusal);
        }
        endRingWrites();
        Request request = new Request(change, whenSynced, new CompletableFuture<>());
        work.add(request);
        estimate.accepted(change);
        waiting = waiting + 1;
        notifyAll();
        return request.done();
    }

    synchronized CompletableFuture<Void> add(UnsyncedWrite write) {
        if (refusal != null || !ring.add(write)) {
            return append(write.addTo(new Change()));
        }
        write.addTo(unsynced);
        if (write.kind() != UnsyncedWrite.Kind.PUT) {
            unsyncedDeleteBytes += index.bytesOf(write.key());
        }
        if (++unsyncedCount == 1) {
            firstUnsyncedNs = System.nanoTime();
        }
        if (unsyncedCount == 1 || isDue()) {
            notifyAll();
        }
        return ACCEPTED;
    }

    /** Has the committer take a batch, though it may be empty. */
    synchronized void wake() {
        isWoken = true;
        notifyAll();
    }

    int waiting() {
        return waiting;
    }

    /** Takes whatever is waiting, after waiting for something unless the committer has other work. */
    synchronized Batch take(boolean hasOtherWork) {
        if (!hasOtherWork) {
            Threads.waitUntil(this, () -> isDue() || unsyncedCount > 0 || isWoken);
        }
        if (!hasOtherWork && unsyncedCount > 0 && !isDue()) {
            Threads.waitUntil(this, this::isDue, SYNC_DELAY.minusNanos(System.nanoTime() - firstUnsyncedNs));
        }
        endRingWrites();
        Batch batch = new Batch(work, waiting, closing);
        work = new ArrayList<>();
        waiting = 0;
        isWoken = false;
        unsyncedCount = 0;
        unsyncedDeleteBytes = 0;
        return batch;
    }

    /** Waits for this long, unless the store is being closed. Tells whether it is still open. */
    synchronized boolean pause(Duration time) {
        Threads.waitUntil(this, () -> closing, time);
        return !closing;
    }

    synchronized boolean isClosing() {
        return closing;
    }

    synchronized void synced(long ringSequence) {
        ring.release(ringSequence);
    }

    /** Takes no more, and has the committer finish. */
    synchronized void close() {
        if (refusal == null) {
            refusal = StoreErrors.closed();
        }
        closing = true;
        notifyAll();
    }

    /** Takes no more, releases the ring, and returns what will never be written. */
    synchronized List<Work> stop(MessageQueueException reason) {
        refusal = reason;
        ring.close();
        return work;
    }

    private void endRingWrites() {
        if (!unsynced.steps().isEmpty()) {
            Change next = new Change();
            work.add(new RingWrites(unsynced, ring.lastWritten()));
            unsynced = next;
        }
    }

    /** Unsynced writes do not wait out their time if a sync would free much of the ring or the disk. */
    private boolean isDue() {
        return closing
                || waiting > 0
                || unsyncedCount >= RingFormat.COUNT / 4
                || unsyncedDeleteBytes >= segmentBytes / 2;
    }
}
