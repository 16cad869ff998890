package io.lanner.engine.queue;

import io.lanner.api.MessageQueueException;
import io.lanner.selector.MessageFields;
import io.lanner.selector.Selector;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which message each of one queue's consumers gets next, within a budget. A selector may have a long backlog to read from
 * disk, and the lock must not be held for all of it: a search that runs out says so, and the next one carries on.
 */
public final class MessageSearch {
    private static final Logger LOG = System.getLogger(MessageSearch.class.getName());

    /** In messages looked at. It takes about a millisecond. */
    private static final int BUDGET = 512;

    private static final int BYTES_PER_MESSAGE = 2048;

    /** Takes the acquired messages that a search has come upon, and that no consumer can have. */
    public interface Undeliverable {
        /** Takes one that has expired, or that a purge or a deletion has marked. */
        void lose(QueueEntry entry);

        void deadLetter(QueueEntry outOfDeliveries);

        void skipUnreadable(QueueEntry unreadable, MessageQueueException why);
    }

    private final Function<QueueEntry, MessageContent> loadHeaders;
    private final Undeliverable undeliverable;
    private final long nowMs;
    private int budget = BUDGET;

    /** The last message that a selector saw, since every waiting reader may look at the same arrival. */
    private long fieldsPlace = Places.NONE;

    private @Nullable MessageFields fields;

    public MessageSearch(Function<QueueEntry, MessageContent> loadHeaders, Undeliverable undeliverable, long nowMs) {
        this.loadHeaders = loadHeaders;
        this.undeliverable = undeliverable;
        this.nowMs = nowMs;
    }

    public boolean ranOut() {
        return budget <= 0;
    }

    /** Has a consumer's reader take the next message that it may have, and tells whether there was one. */
    public boolean takeNext(QueueReader reader) {
        Queue queue = reader.queue();
        boolean behindRetry = queue.keepsOrder() && queue.entries().hasRetrying();
        boolean behindOthers = reader.takesTurns()
                && (queue.readers().isTurnTaken() || queue.entries().lockedCount() > 0);
        if (queue.settings().paused() || behindRetry || behindOthers) {
            return false;
        }
        QueueEntry entry = next(reader);
        if (entry == null) {
            return false;
        }
        reader.take(entry);
        CircuitBreaker breaker = reader.breaker();
        if (breaker != null) {
            breaker.claimed(entry, nowMs);
        }
        if (reader.takesTurns()) {
            queue.readers().beginTurn(reader);
        }
        return true;
    }

    /** Returns the next message that a reader may have, which is still in the backlog, or null. */
    public @Nullable QueueEntry next(QueueReader reader) {
        QueueEntry entry = nextInOrder(reader);
        if (entry == null) {
            return leastTried(reader);
        }
        if (!yieldsToFailed(entry, reader)) {
            return entry;
        }
        QueueEntry failed = leastTried(reader);
        if (failed != null) {
            return failed;
        }
        entry = nextInOrder(reader);
        return entry == null || yieldsToFailed(entry, reader) ? null : entry;
    }

    /** Each failed message takes more memory, so an outage must not go on to try the whole backlog once there is none left. */
    private static boolean yieldsToFailed(QueueEntry entry, QueueReader reader) {
        CircuitBreaker breaker = reader.breaker();
        return breaker != null
                && breaker.isOpen()
                && entry.failedDeliveries() == 0
                && reader.queue().backlogMemory().isPoolExhausted()
                && breaker.leastTried(reader.queue().entries().backlog()) != null;
    }

    private @Nullable QueueEntry nextInOrder(QueueReader reader) {
        QueueEntries entries = reader.queue().entries();
        SelectorCursor cursor = reader.selectorCursor();
        while (!ranOut()) {
            long continuation = continuation(reader);
            long unseen = cursor.next(entries.backlog());
            boolean continues = continuation != Places.NONE && (unseen == Places.NONE || continuation < unseen);
            long place = continues ? continuation : unseen;
            if (place == Places.NONE) {
                return null;
            }
            QueueEntry entry = entries.backlog().get(place);
            if (removeIfGivenUp(entry) || (!continues && !examine(entry, reader))) {
                continue;
            }
            if (!awaitsTurn(entry, reader)) {
                return entry;
            }
            if (reader.queue().keepsOrder()) {
                return null;
            }
            budget--;
            entries.groups().holdBack(entry, cursor);
            entries.cursors().pass(cursor, place);
        }
        return null;
    }

    /** Returns the first place that a reader can go on with in a group that it holds, though its cursor has passed that. */
    private long continuation(QueueReader reader) {
        QueueEntries entries = reader.queue().entries();
        for (long place : entries.groups().continuations(reader.consumer(), reader.selectorCursor())) {
            QueueEntry entry = entries.backlog().get(place);
            if (!awaitsTurn(entry, reader) && entries.groups().isNext(entry, reader.consumer())) {
                return place;
            }
        }
        return Places.NONE;
    }

    /** Tells whether a message has failed so that it must wait, and then has it wait. An ordered queue waits as a whole. */
    private boolean awaitsTurn(QueueEntry entry, QueueReader reader) {
        CircuitBreaker breaker = reader.breaker();
        if (breaker == null || !breaker.mustWait(entry, nowMs)) {
            return false;
        }
        if (!entry.queue().keepsOrder()) {
            breaker.awaitTurn(entry);
        }
        return true;
    }

    /** Returns the failed message whose turn it is, once there is nothing else. */
    private @Nullable QueueEntry leastTried(QueueReader reader) {
        QueueEntries entries = reader.queue().entries();
        // The breaker is reset if its last message is given up, and those that waited are then in order again.
        for (CircuitBreaker breaker = reader.breaker();
                breaker != null && !breaker.isPausing(nowMs) && !ranOut();
                breaker = reader.breaker()) {
            QueueEntry entry = breaker.leastTried(entries.backlog());
            if (entry == null) {
                return null;
            }
            if (removeIfGivenUp(entry)) {
                if (reader.breaker() == null) {
                    return nextInOrder(reader);
                }
            } else if (entries.groups().admit(entry, reader.consumer(), reader.selectorCursor())) {
                return entry;
            } else {
                budget--;
                breaker.stopWaiting(entry);
            }
        }
        return null;
    }

    /** A message can be here with no deliveries left if the limit was lowered, or its dead letter could not be stored. */
    private boolean removeIfGivenUp(QueueEntry entry) {
        boolean lost = entry.loss(nowMs) != null;
        if (!lost && !entry.isOutOfDeliveries()) {
            return false;
        }
        entry.queue().entries().acquire(entry);
        if (lost) {
            budget--;
            undeliverable.lose(entry);
        } else {
            budget -= costOfReading(entry);
            undeliverable.deadLetter(entry);
        }
        return true;
    }

    private static int costOfReading(QueueEntry entry) {
        return 1 + entry.size() / BYTES_PER_MESSAGE;
    }

    /** Tells whether a reader wants a message and its group allows that, and otherwise gets it out of that reader's way. */
    private boolean examine(QueueEntry entry, QueueReader reader) {
        QueueEntries entries = reader.queue().entries();
        SelectorCursor cursor = reader.selectorCursor();
        try {
            if (selects(cursor.selector(), entry)) {
                if (entries.groups().admit(entry, reader.consumer(), cursor)) {
                    return true;
                }
                budget--;
            }
            entries.cursors().pass(cursor, entry.place());
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "A selector cannot read a message in " + reader.queue().address() + ". " + unreadable.getMessage());
            entries.acquireFor(entry, this);
            undeliverable.skipUnreadable(entry, unreadable);
        }
        return false;
    }

    private boolean selects(Selector selector, QueueEntry entry) {
        if (selector.selectsAll()) {
            return true;
        }
        if (fields == null || fieldsPlace != entry.place()) {
            budget -= costOfReading(entry);
            fields = new MessageFields(entry.toReceived(loadHeaders.apply(entry)));
            fieldsPlace = entry.place();
        }
        return selector.matches(fields);
    }
}
