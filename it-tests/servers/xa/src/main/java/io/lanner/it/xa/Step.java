package io.lanner.it.xa;

/** The steps of a two-phase commit in which Lanner was enlisted first and the database second, in order. */
public enum Step {
    NOTHING_PREPARED,
    QUEUES_PREPARED,
    BOTH_PREPARED,
    DECISION_LOGGED,
    QUEUES_COMMITTED,
    BOTH_COMMITTED;

    public boolean leavesQueuesInDoubt() {
        return hasPassed(QUEUES_PREPARED) && !hasPassed(QUEUES_COMMITTED);
    }

    public boolean leavesDatabaseInDoubt() {
        return hasPassed(BOTH_PREPARED) && !hasPassed(BOTH_COMMITTED);
    }

    /** Whether recovery must commit a transaction that stopped here. Otherwise it must roll it back. */
    public boolean isDecided() {
        return hasPassed(DECISION_LOGGED);
    }

    private boolean hasPassed(Step step) {
        return compareTo(step) >= 0;
    }
}
