package io.lanner.engine;

import io.lanner.api.MessageClass;

/** Decides what becomes of a message from another machine that its queue's quota has no room for. */
final class Backpressure {
    private static final long KB = 1024;

    private Backpressure() {}

    /**
     * Tells whether it waits at its sender, since refusing it would leave a hole in an ordered stream. One that the empty
     * queue could not hold is refused, and so is one whose sender asks to be told of a full queue, as in MSMQ.
     */
    static boolean holdsBack(Entry entry) {
        return entry.is(Entry.TRANSACTIONAL)
                && entry.size <= entry.queue.account().settings.quotaKb * KB
                && !entry.asks(MessageClass.NACK_Q_EXCEED_QUOTA.askedForBy().flag());
    }
}
