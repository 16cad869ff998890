package io.lanner.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.Change;
import io.lanner.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What waits for the committer. Any thread adds to it without blocking; its monitor guards it and the ring. */
final class Intake {
    /** A change, what the committer runs once that is synced and before it writes more, and the future that confirms it. */
    record Request(Change change, Runnable whenSynced, CompletableFuture<Void> done) {}

    /** Everything that was waiting. A note always precedes a request for the same key, so notes are written first. */
    record Batch(Change notes, long lastNote, List<Request> requests, boolean isFinal) {}

    private static final CompletableFuture<Void> NOTED = completedFuture(null);

    private final NoteRing ring;
    private final RecordIndex index;
    private final int segmentBytes;
    private List<Request> requests = new ArrayList<>();
    private long notedDeleteBytes;
    private boolean closing;

    /** How many requests there are, for the committer to watch without the monitor. */
    private volatile int waiting;

    private @Nullable MessageQueueException refusal;

    /** A new store takes nothing until its notes are recovered. */
    private boolean recovered;

    Intake(NoteRing ring, RecordIndex index, int segmentBytes) {
        this.ring = ring;
        this.index = index;
        this.segmentBytes = segmentBytes;
    }

    synchronized CompletableFuture<Void> recoverNotes() {
        recovered = true;
        return append(ring.recover());
    }

    CompletableFuture<Void> append(Change change) {
        return append(change, () -> {});
    }

    synchronized CompletableFuture<Void> append(Change change, Runnable whenSynced) {
        if (refusal != null) {
            return failedFuture(refusal);
        }
        Request request = new Request(change, whenSynced, new CompletableFuture<>());
        requests.add(request);
        waiting = requests.size();
        notifyAll();
        return request.done();
    }

    synchronized CompletableFuture<Void> add(Note note) {
        if (refusal != null || ring.isFull()) {
            return append(note.addTo(new Change()));
        }
        ring.add(note);
        if (note.isDelete()) {
            notedDeleteBytes += index.bytesOf(note.key());
        }
        if (notesAreDue()) {
            notifyAll();
        }
        return NOTED;
    }

    int waiting() {
        return waiting;
    }

    /** Takes whatever is waiting, after waiting for something unless the committer has other work. */
    synchronized Batch take(boolean hasOtherWork) {
        Threads.waitUntil(this, () -> recovered && (hasOtherWork || closing || !requests.isEmpty() || notesAreDue()));
        Batch batch = new Batch(ring.take(), ring.lastTaken(), requests, closing);
        requests = new ArrayList<>();
        waiting = 0;
        notedDeleteBytes = 0;
        return batch;
    }

    synchronized void synced(Batch batch) {
        ring.release(batch.lastNote());
    }

    /** Takes no more, and has the committer finish. */
    synchronized void close() {
        if (refusal == null) {
            refusal = Faults.closed();
        }
        closing = true;
        notifyAll();
    }

    /** Takes no more, releases the ring, and returns the requests that will never be written. */
    synchronized List<Request> stop(MessageQueueException reason) {
        refusal = reason;
        ring.close();
        return requests;
    }

    /** Notes normally ride along with the next change. They get a sync of their own to free the ring or the disk. */
    private boolean notesAreDue() {
        return ring.waiting() >= NoteRing.CAPACITY / 4 || notedDeleteBytes >= segmentBytes / 2;
    }
}
