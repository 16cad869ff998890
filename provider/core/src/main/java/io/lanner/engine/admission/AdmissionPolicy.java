package io.lanner.engine.admission;

import io.lanner.engine.queue.QueueEntry;

/** Which limits a message must keep to, by where it comes from. */
public enum AdmissionPolicy {
    /** A client or another machine sends it. */
    SEND(Origin.SENT, true, true, true),

    /** As {@link #SEND}, for a message that has somewhere else to go if only its queue is full. */
    SEND_PAST_QUEUE_QUOTA(Origin.SENT, true, false, true),

    /** Its room has been checked just now, or promised as send credit. */
    ALREADY_CHECKED(Origin.SENT, false, false, false),

    /** The source journal's copy of a message that stays on this machine. */
    ADDITIONAL_COPY(Origin.DERIVED, true, true, true),

    /** It takes the place of one that leaves, or may be telling of the manager's very quota. So only its queue's is asked. */
    REPLACEMENT(Origin.DERIVED, false, true, true),

    /** An operator moves it between queues that share a quota. */
    SAME_ACCOUNT(Origin.DERIVED, false, false, true),

    /** A dead letter, or a move within a queue's family. */
    UNLIMITED(Origin.DERIVED, false, false, false);

    private enum Origin {
        SENT,

        /** It comes of another message's arrival or departure, and is no new load on the disk. */
        DERIVED
    }

    private final Origin origin;
    private final boolean managerQuota;
    private final boolean queueQuota;
    private final boolean memory;

    AdmissionPolicy(Origin origin, boolean managerQuota, boolean queueQuota, boolean memory) {
        this.origin = origin;
        this.managerQuota = managerQuota;
        this.queueQuota = queueQuota;
        this.memory = memory;
    }

    boolean isDerived() {
        return origin == Origin.DERIVED;
    }

    boolean asksManagerQuota() {
        return managerQuota;
    }

    boolean asksQueueQuota() {
        return queueQuota;
    }

    /** The report of a transaction's work is never refused for that transaction's memory. Its next step is. */
    boolean asksMemory(QueueEntry entry) {
        return memory && (!entry.isWritten() || !isDerived());
    }

    /** A journal's copy takes the place of the message that was received, with the same holder, as a move within an account does. */
    boolean asksBacklog(QueueEntry entry) {
        return memory && this != SAME_ACCOUNT && !entry.queue().isJournal();
    }
}
