package io.lanner.store;

import io.lanner.support.Spinner;

/**
 * Decides when the committer takes its next batch. Senders that have just been confirmed come back within microseconds,
 * and without a wait they would split into two groups, each of which sits through the other's sync. So it waits until as
 * many are there as last time, for no longer than two syncs take, and soon stops trying if they do not come.
 */
final class GroupCommitDelay {
    private static final long MAX_WAIT_NS = 1_000_000;

    private final WriteQueue writeQueue;
    private final Spinner forFirst = new Spinner();
    private final Spinner forRest = new Spinner();
    private int expected;

    GroupCommitDelay(WriteQueue writeQueue) {
        this.writeQueue = writeQueue;
    }

    /** Hears of a batch before its senders do. */
    void synced(WriteQueue.Batch batch, long syncNs) {
        expected = batch.requests() + writeQueue.waiting();
        forRest.setMomentNs(Math.min(MAX_WAIT_NS, 2 * syncNs));
    }

    void await() {
        forFirst.spinUntil(() -> writeQueue.waiting() > 0);
        if (writeQueue.waiting() > 0) {
            forRest.spinUntil(() -> writeQueue.waiting() >= expected);
        }
    }
}
