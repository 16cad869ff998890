package io.lanner.engine.runtime;

import io.lanner.engine.record.RecordKeys;
import io.lanner.engine.record.StoredRecord;
import io.lanner.log.Change;
import io.lanner.log.Log;
import java.util.concurrent.CompletableFuture;

/** Writes records to the log, and brings the log's answers back under the lock. */
public final class RecordLog {
    private final EngineLock lock;
    private final Log log;

    public RecordLog(EngineLock lock, Log log) {
        this.lock = lock;
        this.log = log;
    }

    /** Writes a change, if it needs the log, and runs one of two tasks under the lock when the outcome is known. */
    public CompletableFuture<Void> write(Change change, Runnable stored, Runnable failed) {
        lock.assertHeld();
        if (!change.needsLog()) {
            stored.run();
            return Futures.done();
        }
        return whenLogged(log.append(change), stored, failed);
    }

    /** Writes a change that has taken effect already, and that the log cannot refuse. */
    public CompletableFuture<Void> write(Change change) {
        lock.assertHeld();
        return change.needsLog() ? log.append(change) : Futures.done();
    }

    public CompletableFuture<Void> put(long id, StoredRecord record) {
        return write(record.putIn(new Change(), id));
    }

    public void delete(long id) {
        Futures.forget(write(RecordKeys.deletion(id)));
    }

    /** Deletes a record that does no harm if a power failure brings it back. */
    public void deleteWithoutSync(long id) {
        lock.assertHeld();
        Futures.forget(log.noteDelete(RecordKeys.key(id)));
    }

    /** Runs one of two tasks under the lock once the log has answered, and passes its answer on. */
    public CompletableFuture<Void> whenLogged(CompletableFuture<Void> logged, Runnable stored, Runnable failed) {
        return logged.whenComplete((nothing, failure) -> lock.run(failure == null ? stored : failed));
    }

    /**
     * Returns what completes once the log has shown that it is still this engine's. Until then another may have taken
     * it over, so that what this one does not know of may exist all the same. Needs no lock.
     */
    public CompletableFuture<Void> whenCurrent() {
        return log.append(new Change());
    }

    /** Refuses something new that could not be refused once it was written, if the disk is nearly full. */
    public void checkRoomToGrow() {
        log.checkRoomToGrow();
    }
}
