package io.lanner.engine.queue;

import io.lanner.selector.Selector;
import io.lanner.spi.message.Headers;
import io.lanner.support.SortedTable;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A selector's progress through a backlog, which all of a queue's readers with that selector share. It looks at each
 * message once, and again only if the message is offered anew.
 */
final class SelectorCursor {
    private final Selector selector;

    /** For each priority, the lowest place that it has not looked at. */
    private final long[] unseenFrom = new long[Headers.MAX_PRIORITY + 1];

    /** Places below those that it must look at again. */
    private final SortedTable<Void> offered;

    private int readers;

    /** How many of those can receive. */
    private int receivers;

    SelectorCursor(Selector selector, LongConsumer meter) {
        this.selector = selector;
        this.offered = new SortedTable<>(0, meter);
        Arrays.setAll(unseenFrom, Places::first);
    }

    Selector selector() {
        return selector;
    }

    void addReaders(int count, boolean receiving) {
        readers += count;
        receivers += receiving ? count : 0;
    }

    boolean hasReaders() {
        return readers > 0;
    }

    boolean hasReceivers() {
        return receivers > 0;
    }

    /** Returns the first place in the backlog that it has not passed. */
    long next(Backlog backlog) {
        long unseen = backlog.atOrAfter(0);
        while (unseen != Places.NONE && hasSeen(unseen)) {
            unseen = backlog.atOrAfter(unseenFrom[Places.priorityOf(unseen)]);
        }
        while (offered.seek(0)) {
            long place = offered.key();
            if (backlog.contains(place)) {
                return unseen == Places.NONE ? place : Math.min(place, unseen);
            }
            offered.remove();
        }
        return unseen;
    }

    /** Passes the place that {@link #next} returned. */
    void pass(long place) {
        if (offered.find(place)) {
            offered.remove();
        } else {
            unseenFrom[Places.priorityOf(place)] = place + 1;
        }
    }

    void offer(long place) {
        if (hasSeen(place)) {
            offered.insert(place);
        }
    }

    void clearOffers() {
        offered.clear();
    }

    private boolean hasSeen(long place) {
        return place < unseenFrom[Places.priorityOf(place)];
    }
}
