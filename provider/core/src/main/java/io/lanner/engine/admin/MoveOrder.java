package io.lanner.engine.admin;

import io.lanner.api.ErrorCode;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.support.SortedTable;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps one operator's moves from changing an order that is promised. A small message could otherwise pass a large one that its
 * target had no room for, in a later call too.
 */
public final class MoveOrder {
    private record Way(Queue source, Queue target) {}

    /** The places of the messages that have stayed behind for lack of room. Some may have gone since. */
    private final Map<Way, SortedTable<Void>> refused = new HashMap<>();

    /** Refuses a message of a group, or for a transactional queue, while an earlier one for that queue stays behind. */
    void check(QueueEntry entry, QueueEntry sent) {
        if ((sent.group() != 0 || sent.queue().keepsOrder()) && isBehindRefused(entry, sent)) {
            refused(entry, sent);
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                    "It must not pass an earlier message that '" + sent.queue().address() + "' has no room for.");
        }
    }

    void refused(QueueEntry entry, QueueEntry sent) {
        refused.computeIfAbsent(new Way(entry.queue(), sent.queue()), way -> new SortedTable<>(0))
                .insert(entry.place());
    }

    private boolean isBehindRefused(QueueEntry entry, QueueEntry sent) {
        SortedTable<Void> places = refused.get(new Way(entry.queue(), sent.queue()));
        for (; places != null && places.seek(0) && places.key() < entry.place(); places.remove()) {
            if (entry.queue().entries().operatorView(0).at(places.key()) != null) {
                return true;
            }
        }
        return false;
    }
}
