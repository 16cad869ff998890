package io.lanner.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What waits for the committer. Any thread adds to it without blocking; its monitor guards it and the ring. */
final class Intake {
    sealed interface Work permits Request, Notes {}

    /** A change, what the committer runs once that is synced and before it writes more, and the future that confirms it. */
    record Request(Change change, Runnable whenSynced, CompletableFuture<Void> done) implements Work {}

    /** A run of notes that the ring holds, and the number of the last. */
    record Notes(Change change, long last) implements Work {}

    /** Everything that was waiting, in the order of the calls, and how many requests are among it. */
    record Batch(List<Work> work, int requests, boolean isFinal) {}

    private static final CompletableFuture<Void> NOTED = completedFuture(null);

    /** How long a note waits for a change to share a sync with. */
    private static final Duration NOTE_PATIENCE = Duration.ofMillis(500);

    private final NoteRing ring;
    private final RecordIndex index;
    private final int segmentBytes;
    private List<Work> work = new ArrayList<>();

    /** The notes since the last request. */
    private Change notes = new Change();

    private int noteCount;
    private long firstNoteNs;
    private long notedDeleteBytes;
    private boolean closing;

    /** How many requests there are, for the committer to watch without the monitor. */
    private volatile int waiting;

    private @Nullable MessageQueueException refusal;

    Intake(NoteRing ring, RecordIndex index, int segmentBytes) {
        this.ring = ring;
        this.index = index;
        this.segmentBytes = segmentBytes;
    }

    /** Has the notes that the last run left written. It comes before any other call. */
    synchronized CompletableFuture<Void> recover(NoteSlots.Left left) {
        work.add(new Notes(left.change(), left.lastNote()));
        return append(new Change());
    }

    CompletableFuture<Void> append(Change change) {
        return append(change, () -> {});
    }

    synchronized CompletableFuture<Void> append(Change change, Runnable whenSynced) {
        if (refusal != null) {
            return failedFuture(refusal);
        }
        endNotes();
        Request request = new Request(change, whenSynced, new CompletableFuture<>());
        work.add(request);
        waiting = waiting + 1;
        notifyAll();
        return request.done();
    }

    synchronized CompletableFuture<Void> add(Note note) {
        if (refusal != null || !ring.add(note)) {
            return append(note.addTo(new Change()));
        }
        note.addTo(notes);
        if (note.kind() != Note.Kind.PUT) {
            notedDeleteBytes += index.bytesOf(note.key());
        }
        if (++noteCount == 1) {
            firstNoteNs = System.nanoTime();
        }
        if (noteCount == 1 || isDue()) {
            notifyAll();
        }
        return NOTED;
    }

    int waiting() {
        return waiting;
    }

    /** Takes whatever is waiting, after waiting for something unless the committer has other work. */
    synchronized Batch take(boolean hasOtherWork) {
        if (!hasOtherWork) {
            Threads.waitUntil(this, () -> isDue() || noteCount > 0);
        }
        if (!hasOtherWork && !isDue()) {
            Threads.waitUntil(this, this::isDue, NOTE_PATIENCE.minusNanos(System.nanoTime() - firstNoteNs));
        }
        endNotes();
        Batch batch = new Batch(work, waiting, closing);
        work = new ArrayList<>();
        waiting = 0;
        noteCount = 0;
        notedDeleteBytes = 0;
        return batch;
    }

    /** Waits for this long, unless the store is being closed. Tells whether it is still open. */
    synchronized boolean pause(Duration time) {
        Threads.waitUntil(this, () -> closing, time);
        return !closing;
    }

    synchronized void synced(long lastNote) {
        ring.release(lastNote);
    }

    /** Takes no more, and has the committer finish. */
    synchronized void close() {
        if (refusal == null) {
            refusal = Faults.closed();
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

    private void endNotes() {
        if (!notes.steps().isEmpty()) {
            work.add(new Notes(notes, ring.lastWritten()));
            notes = new Change();
        }
    }

    /** Notes do not wait out their time if a sync would free much of the ring or the disk. */
    private boolean isDue() {
        return closing || waiting > 0 || noteCount >= NoteSlots.COUNT / 4 || notedDeleteBytes >= segmentBytes / 2;
    }
}
