package io.lanner.engine;

import io.lanner.log.Change;
import io.lanner.log.Log;
import java.util.concurrent.CompletableFuture;

/**
 * Hands out the ids of queues, messages and branches. They only rise, so a message's id is also its order. Blocks of
 * them are reserved in the log, ahead of any record that uses one, so that none is used again after a crash.
 */
final class Ids {

    private static final long BLOCK = 1L << 28;

    private final Log log;
    private long next = Records.FIRST_FREE_ID;
    private long limit = Records.FIRST_FREE_ID;

    Ids(Log log) {
        this.log = log;
    }

    void resumeAt(long reserved) {
        next = reserved;
        limit = reserved;
    }

    long next() {
        if (next == limit) {
            Futures.forget(reserve());
        }
        return next++;
    }

    CompletableFuture<Void> reserve() {
        return setLimit(next + BLOCK);
    }

    void giveBackUnused() {
        Futures.forget(setLimit(next));
    }

    private CompletableFuture<Void> setLimit(long value) {
        limit = value;
        return log.append(new Change().put(Records.key(Records.ID_LIMIT_ID), Records.idLimit(limit)));
    }
}
