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
        Queue queue = reader.queue;
        while (!ranOut()) {
            long continuation = queue.groups.continuation(reader);
            long place = continuation != Backlog.NONE ? continuation : reader.filter.next(queue.backlog);
            if (place == Backlog.NONE) {
                return null;
            }
            Entry entry = queue.backlog.get(place);
            if (queue.lossOf(entry, nowMs) != null) {
                budget--;
                queue.backlog.remove(entry);
                engine.discards.lose(entry);
            } else if (continuation != Backlog.NONE || examine(entry, reader)) {
                return entry;
            }
        }
        return null;
    }

    /** Tells whether a reader may have a message, and otherwise gets it out of that reader's way. */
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
            engine.ledger.setAside(entry);
        }
        return false;
    }

    private boolean selects(Selector selector, Entry entry) {
        if (selector.selectsAll()) {
            return true;
        }
        if (fields == null || fieldsPlace != entry.place()) {
            budget -= 1 + entry.size / BYTES_PER_MESSAGE;
            fields = new MessageFields(entry.toReceived(engine.storage.loadHeaders(entry)));
            fieldsPlace = entry.place();
        }
        return selector.matches(fields);
    }
}
