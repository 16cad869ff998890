package io.lanner.engine;

import io.lanner.api.MessageQueueException;
import io.lanner.selector.Selector;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * Finds one queue's consumers their next messages, within a budget. A selector may have a long backlog to read from
 * disk, and the guard must not be held for all of it: a search that runs out says so, and the next one carries on.
 */
final class Search {
    private static final Logger LOG = System.getLogger(Search.class.getName());

    /** In messages looked at. It takes about a millisecond. */
    private static final int BUDGET = 512;

    private static final int BYTES_PER_MESSAGE = 2048;

    private final Engine engine;
    private final long nowMs;
    private int budget = BUDGET;

    /** The last message that a selector saw, since every waiting reader may look at the same arrival. */
    private long fieldsPlace = Backlog.NONE;

    private @Nullable MessageFields fields;

    Search(Engine engine, long nowMs) {
        this.engine = engine;
        this.nowMs = nowMs;
    }

    boolean ranOut() {
        return budget <= 0;
    }

    /** Returns the next message that a reader may have, which is still in the backlog, or null. */
    @Nullable
    Entry next(Reader reader) {
        Entry entry = nextInOrder(reader);
        return entry != null ? entry : leastTried(reader);
    }

    private @Nullable Entry nextInOrder(Reader reader) {
        Queue queue = reader.queue;
        while (!ranOut()) {
            long continuation = continuation(reader);
            long unseen = reader.filter.next(queue.backlog);
            boolean continues = continuation != Backlog.NONE && (unseen == Backlog.NONE || continuation < unseen);
            long place = continues ? continuation : unseen;
            if (place == Backlog.NONE) {
                return null;
            }
            Entry entry = queue.backlog.get(place);
            if (removeIfGivenUp(entry) || (!continues && !examine(entry, reader))) {
                continue;
            }
            if (!awaitsTurn(entry, reader)) {
                return entry;
            }
            if (queue.keepsOrder()) {
                return null;
            }
            budget--;
            queue.groups.holdBack(entry, reader.filter);
            queue.filters.pass(reader.filter, place);
        }
        return null;
    }

    /** Returns the first place that a reader can go on with in a group that it holds, though its filter has passed that. */
    private long continuation(Reader reader) {
        Queue queue = reader.queue;
        for (long place : queue.groups.continuations(reader)) {
            Entry entry = queue.backlog.get(place);
            if (!awaitsTurn(entry, reader) && queue.groups.isNext(entry, reader)) {
                return place;
            }
        }
        return Backlog.NONE;
    }

    /** Tells whether a message has failed so that it must wait, and then has it wait. An ordered queue waits as a whole. */
    private boolean awaitsTurn(Entry entry, Reader reader) {
        FailureStreak streak = reader.streak();
        if (streak == null || !streak.mustWait(entry, nowMs)) {
            return false;
        }
        if (!entry.queue.keepsOrder()) {
            streak.awaitTurn(entry);
        }
        return true;
    }

    /** Returns the failed message whose turn it is, once there is nothing else. */
    private @Nullable Entry leastTried(Reader reader) {
        Queue queue = reader.queue;
        // The streak ends if its last message is given up, and those that waited are then in order again.
        for (FailureStreak streak = reader.streak();
                streak != null && !streak.isPausing(nowMs) && !ranOut();
                streak = reader.streak()) {
            long place = streak.leastTried(queue.backlog);
            if (place == Backlog.NONE) {
                return null;
            }
            Entry entry = queue.backlog.get(place);
            if (removeIfGivenUp(entry)) {
                if (reader.streak() == null) {
                    return nextInOrder(reader);
                }
            } else if (queue.groups.admit(entry, reader)) {
                return entry;
            } else {
                budget--;
                streak.stopWaiting(entry);
            }
        }
        return null;
    }

    /** A message can be here with no deliveries left if the limit was lowered, or its dead letter could not be stored. */
    private boolean removeIfGivenUp(Entry entry) {
        Queue queue = entry.queue;
        boolean lost = queue.lossOf(entry, nowMs) != null;
        if (!lost && !queue.settings.exhausts(entry)) {
            return false;
        }
        queue.backlog.remove(entry);
        if (lost) {
            budget--;
            engine.discards.lose(entry);
        } else {
            budget -= costOfReading(entry);
            engine.ledger.deadLetterSoon(entry);
        }
        return true;
    }

    private static int costOfReading(Entry entry) {
        return 1 + entry.size / BYTES_PER_MESSAGE;
    }

    /** Tells whether a reader wants a message and its group allows that, and otherwise gets it out of that reader's way. */
    private boolean examine(Entry entry, Reader reader) {
        Queue queue = reader.queue;
        try {
            if (selects(reader.filter.selector, entry)) {
                if (queue.groups.admit(entry, reader)) {
                    return true;
                }
                budget--;
            }
            queue.filters.pass(reader.filter, entry.place());
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "A selector cannot read a message in " + queue.address + ". " + unreadable.getMessage());
            queue.groups.taken(entry, this);
            queue.backlog.remove(entry);
            engine.ledger.setAside(entry, unreadable);
        }
        return false;
    }

    private boolean selects(Selector selector, Entry entry) {
        if (selector.selectsAll()) {
            return true;
        }
        if (fields == null || fieldsPlace != entry.place()) {
            budget -= costOfReading(entry);
            fields = new MessageFields(entry.toReceived(engine.storage.loadHeaders(entry)));
            fieldsPlace = entry.place();
        }
        return selector.matches(fields);
    }
}
