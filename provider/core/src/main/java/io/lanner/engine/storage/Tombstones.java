package io.lanner.engine.storage;

import io.lanner.engine.queue.Purge;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.record.RecordKeys;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.log.Change;

/** The records that say that a queue was purged or deleted. Each stays in the log until the last message that it marks is gone. */
public final class Tombstones {
    private final EngineLock lock;
    private final RecordLog records;

    public Tombstones(EngineLock lock, RecordLog records) {
        this.lock = lock;
        this.records = records;
    }

    /** Begins a purge. It takes the place of the queue's last one, whose record the change deletes. */
    public Purge beginPurge(Queue queue, long recordId, Change change) {
        long last = queue.entries().purgeRecordId();
        if (last != 0 && queue.isStored()) {
            change.delete(RecordKeys.key(last));
        }
        return queue.entries().beginPurge(recordId);
    }

    /** Deletes those of a queue that are no longer needed. It waits with that, as a message's own removal must reach the log first. */
    public void dropIfDone(Queue queue) {
        long purge = queue.entries().endPurgeIfOver();
        if (purge != 0 && queue.isStored()) {
            lock.beforeUnlock(() -> records.delete(purge));
        }
        if (queue.isDeleted() && queue.counters().isEmpty()) {
            lock.beforeUnlock(() -> dropDeleted(queue.parent()));
        }
    }

    private void dropDeleted(Queue queue) {
        if (queue.isStored()
                && queue.family().stream().allMatch(member -> member.counters().isEmpty())) {
            records.delete(queue.id());
        }
    }
}
