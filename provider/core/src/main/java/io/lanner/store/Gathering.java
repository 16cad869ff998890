package io.lanner.store;

import io.lanner.support.Spinner;

/**
 * Decides when the committer takes its next batch. Senders that have just been confirmed come back within microseconds,
 * and without a wait they would split into two groups, each of which sits through the other's sync. So it waits until as
 * many are there as last time, for no longer than two syncs take, and soon stops trying if they do not come.
 */
final class Gathering {
    private static final long MAX_WAIT_NS = 1_000_000;

    private final Intake intake;
    private final Spinner forFirst = new Spinner();
    private final Spinner forRest = new Spinner();
    private int expected;

    Gathering(Intake intake) {
        this.intake = intake;
    }

    /** Hears of a batch before its senders do. */
    void synced(Intake.Batch batch, long syncNs) {
        expected = batch.requests() + intake.waiting();
        forRest.setMomentNs(Math.min(MAX_WAIT_NS, 2 * syncNs));
    }

    void await() {
        forFirst.spinUntil(() -> intake.waiting() > 0);
        if (intake.waiting() > 0) {
            forRest.spinUntil(() -> intake.waiting() >= expected);
        }
    }
}
