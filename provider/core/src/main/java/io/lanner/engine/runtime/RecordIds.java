package io.lanner.engine.runtime;

import io.lanner.engine.record.IdLimitRecord;
import io.lanner.engine.record.RecordKeys;
import java.util.concurrent.CompletableFuture;

/**
 * Hands out the ids of queues, messages and branches. They only rise, so a message's id is also its order. Blocks of
 * them are reserved in the log, ahead of any record that uses one, so that none is used again after a crash.
 */
public final class RecordIds {
    private static final long BLOCK = 1L << 28;

    private final EngineLock lock;
    private final RecordLog records;
    private long next = RecordKeys.FIRST_FREE_ID;
    private long limit = RecordKeys.FIRST_FREE_ID;

    public RecordIds(EngineLock lock, RecordLog records) {
        this.lock = lock;
        this.records = records;
    }

    public void resumeAt(long reserved) {
        next = reserved;
        limit = reserved;
    }

    public long next() {
        lock.assertHeld();
        if (next == limit) {
            Futures.forget(reserve());
        }
        return next++;
    }

    public CompletableFuture<Void> reserve() {
        return setLimit(next + BLOCK);
    }

    public void giveBackUnused() {
        Futures.forget(setLimit(next));
    }

    private CompletableFuture<Void> setLimit(long value) {
        limit = value;
        return records.put(RecordKeys.ID_LIMIT_ID, new IdLimitRecord(limit));
    }
}
