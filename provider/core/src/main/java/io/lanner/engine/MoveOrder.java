package io.lanner.engine;

import io.lanner.api.ErrorCode;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps one operator's moves from changing an order that is promised. A small message could otherwise pass a large one that its
 * target had no room for, in a later call too.
 */
final class MoveOrder {
    private record Way(Queue source, Queue target) {}

    /** The place of the first message that did not fit. */
    private final Map<Way, Long> refused = new HashMap<>();

    /** Refuses a message of a group, or for a transactional queue, while an earlier one for that queue stays behind. */
    void check(Entry entry, Entry sent) {
        if ((sent.group != 0 || sent.queue.keepsOrder()) && isBehindRefused(entry, sent)) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                    "It must not pass an earlier message that '" + sent.queue.address + "' has no room for.");
        }
    }

    void refused(Entry entry, Entry sent) {
        if (!isBehindRefused(entry, sent)) {
            refused.put(new Way(entry.queue, sent.queue), entry.place());
        }
    }

    private boolean isBehindRefused(Entry entry, Entry sent) {
        Long place = refused.get(new Way(entry.queue, sent.queue));
        return place != null
                && place < entry.place()
                && Positions.forOperator(entry.queue, 0).at(place) != null;
    }
}
