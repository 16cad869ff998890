package io.lanner.engine;

import io.lanner.spi.Headers;
import io.lanner.support.SortedTable;
import java.util.Arrays;
import java.util.function.Consumer;

/** The messages of one queue that a reader could claim now, by place. A plain stored one takes sixteen bytes. */
final class Backlog {
    /** What a search returns when it finds nothing. */
    static final long NONE = -1;

    private static final int SIZE_AND_FLAGS = 0;
    private static final int ATTEMPTS = 1;
    private static final int EXPIRATION = 2;
    private static final int BODY_ID = 3;
    private static final int COLUMNS = 4;

    private final Queue queue;
    private final SortedTable<Entry.Content> rows = new SortedTable<>(COLUMNS);

    /** For each priority, the furthest place that was ever taken. */
    private final long[] furthestTaken = new long[Headers.MAX_PRIORITY + 1];

    /** No row expires before this. */
    private long earliestExpiration = Long.MAX_VALUE;

    Backlog(Queue queue) {
        this.queue = queue;
        Arrays.setAll(furthestTaken, Entry::firstPlace);
    }

    void add(Entry entry) {
        rows.insert(entry.place());
        rows.set(SIZE_AND_FLAGS, (long) entry.size << Integer.SIZE | entry.flags);
        rows.set(ATTEMPTS, entry.attempts());
        rows.set(EXPIRATION, entry.expiration);
        rows.set(BODY_ID, entry.bodyId);
        rows.attach(entry.content);
        if (entry.expiration != 0) {
            earliestExpiration = Math.min(earliestExpiration, entry.expiration);
        }
    }

    long first() {
        return atOrAfter(0);
    }

    long atOrAfter(long place) {
        return rows.seek(place) ? rows.key() : NONE;
    }

    /** Returns the first place beyond all that have been taken at its priority. */
    long firstUntried() {
        for (int priority = Headers.MAX_PRIORITY; priority >= 0; priority--) {
            long place = atOrAfter(furthestTaken[priority] + 1);
            if (place != NONE && Entry.priorityOf(place) == priority) {
                return place;
            }
        }
        return NONE;
    }

    Entry take(long place) {
        if (!rows.find(place)) {
            throw new IllegalStateException("Queue " + queue.address + " has no message at " + place);
        }
        Entry entry = current();
        rows.remove();
        furthestTaken[entry.priority] = Math.max(furthestTaken[entry.priority], place);
        return entry;
    }

    long earliestExpiration() {
        return earliestExpiration;
    }

    void takeExpired(long nowMs, Consumer<Entry> expired) {
        earliestExpiration = Long.MAX_VALUE;
        boolean more = rows.seek(0);
        while (more) {
            long expiration = rows.get(EXPIRATION);
            if (expiration != 0 && expiration <= nowMs) {
                Entry entry = current();
                rows.remove();
                expired.accept(entry);
                more = rows.seek(entry.place());
            } else {
                if (expiration != 0) {
                    earliestExpiration = Math.min(earliestExpiration, expiration);
                }
                more = rows.next();
            }
        }
    }

    private Entry current() {
        long place = rows.key();
        long sizeAndFlags = rows.get(SIZE_AND_FLAGS);
        int size = (int) (sizeAndFlags >>> Integer.SIZE);
        Entry entry = new Entry(queue, Entry.priorityOf(place), (int) sizeAndFlags, size, rows.get(EXPIRATION));
        entry.id = Entry.idOf(place);
        entry.bodyId = rows.get(BODY_ID);
        entry.content = rows.attachment();
        entry.setAttempts(rows.get(ATTEMPTS));
        return entry;
    }
}
