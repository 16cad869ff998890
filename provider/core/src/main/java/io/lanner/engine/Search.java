package io.lanner.engine;

import io.lanner.api.MessageQueueException;
import io.lanner.selector.Selector;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds readers their next messages, within a budget. A selector may have a long backlog to read from disk, and the
 * guard must not be held for all of it: a search that runs out says so, and the next one carries on.
 */
final class Search {
    private static final Logger LOG = System.getLogger(Search.class.getName());

    /** In messages looked at. It takes about a millisecond. */
    private static final int BUDGET = 512;

    private static final int BYTES_PER_MESSAGE = 2048;

    private final Storage storage;
    private final long nowMs;
    private final Consumer<Entry> expired;
    private int budget = BUDGET;

    /** The last message that a selector saw, since every waiting reader may look at the same arrival. */
    private long fieldsPlace = Backlog.NONE;

    private @Nullable MessageFields fields;

    /** Takes a search of one queue, and what to do with expired messages that it takes out of the backlog. */
    Search(Storage storage, long nowMs, Consumer<Entry> expired) {
        this.storage = storage;
        this.nowMs = nowMs;
        this.expired = expired;
    }

    boolean ranOut() {
        return budget <= 0;
    }

    /** Returns the next message that a reader may have, which is still in the backlog, or null. */
    @Nullable
    Entry next(Reader reader) {
        Queue queue = reader.queue;
        for (long place : queue.groups.continuations(reader.consumer)) {
            Entry entry = queue.backlog.get(place);
            if (!entry.isExpired(nowMs) && selects(reader.filter.selector, entry)) {
                return entry;
            }
        }
        while (!ranOut()) {
            long place = reader.filter.next(queue.backlog);
            if (place == Backlog.NONE) {
                return null;
            }
            Entry entry = queue.backlog.get(place);
            if (entry.isExpired(nowMs)) {
                budget--;
                queue.backlog.remove(entry);
                expired.accept(entry);
            } else if (selects(reader.filter.selector, entry) && isInTurn(entry, reader)) {
                return entry;
            } else {
                queue.filters.pass(reader.filter, place);
            }
        }
        return null;
    }

    private boolean isInTurn(Entry entry, Reader reader) {
        boolean admitted = reader.queue.groups.admit(entry, reader.consumer);
        if (!admitted) {
            budget--;
        }
        return admitted;
    }

    private boolean selects(Selector selector, Entry entry) {
        if (selector.selectsAll()) {
            return true;
        }
        if (fields == null || fieldsPlace != entry.place()) {
            budget -= 1 + entry.size / BYTES_PER_MESSAGE;
            try {
                fields = new MessageFields(entry.toReceived(storage.loadHeaders(entry)));
                fieldsPlace = entry.place();
            } catch (MessageQueueException e) {
                LOG.log(
                        Level.ERROR,
                        "A selector passes over a message in " + entry.queue.address + ". " + e.getMessage());
                return false;
            }
        }
        return selector.matches(fields);
    }
}
