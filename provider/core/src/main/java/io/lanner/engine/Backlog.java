package io.lanner.engine;

import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of one queue that wait for a reader, by place. A plain stored one takes sixteen bytes. */
final class Backlog implements Places {
    /** What a search returns when it finds nothing. */
    static final long NONE = -1;

    private static final int SIZE_AND_FLAGS = 0;
    private static final int ATTEMPTS = 1;
    private static final int EXPIRATION = 2;
    private static final int BODY_ID = 3;
    private static final int GROUP = 4;
    private static final int COLUMNS = 5;

    private final Queue queue;
    private final SortedTable<Content> rows = new SortedTable<>(COLUMNS);

    /** No row expires before this. */
    private long earliestExpiration = Long.MAX_VALUE;

    Backlog(Queue queue) {
        this.queue = queue;
    }

    boolean isEmpty() {
        return rows.size() == 0;
    }

    void add(Entry entry) {
        rows.insert(entry.place());
        rows.set(SIZE_AND_FLAGS, (long) entry.size << Integer.SIZE | entry.flags);
        rows.set(ATTEMPTS, entry.attempts());
        rows.set(EXPIRATION, entry.expiration);
        rows.set(BODY_ID, entry.bodyId);
        rows.set(GROUP, entry.group);
        rows.attach(entry.content);
        if (entry.expiration != 0) {
            earliestExpiration = Math.min(earliestExpiration, entry.expiration);
        }
        queue.groups.returned(entry);
        queue.filters.offer(entry.place());
    }

    @Override
    public @Nullable Entry find(long place) {
        return contains(place) ? get(place) : null;
    }

    @Override
    public long atOrAfter(long place) {
        return rows.seek(place) ? rows.key() : NONE;
    }

    @Override
    public long before(long place) {
        return rows.seekBefore(place) ? rows.key() : NONE;
    }

    long size() {
        return rows.size();
    }

    boolean contains(long place) {
        return rows.find(place);
    }

    /** Returns a copy of a row, which must exist. */
    Entry get(long place) {
        if (!rows.find(place)) {
            throw new IllegalStateException("Queue " + queue.address + " has no message at " + place);
        }
        long sizeAndFlags = rows.get(SIZE_AND_FLAGS);
        int size = (int) (sizeAndFlags >>> Integer.SIZE);
        Entry entry = new Entry(queue, Entry.priorityOf(place), (int) sizeAndFlags, size);
        entry.id = Entry.idOf(place);
        entry.expiration = rows.get(EXPIRATION);
        entry.bodyId = rows.get(BODY_ID);
        entry.group = rows.get(GROUP);
        entry.content = rows.attachment();
        entry.setAttempts(rows.get(ATTEMPTS));
        return entry;
    }

    Entry take(long place) {
        Entry entry = get(place);
        remove(entry);
        return entry;
    }

    void remove(Entry entry) {
        if (rows.find(entry.place())) {
            rows.remove();
            queue.groups.leftBacklog(entry);
        }
    }

    void clear() {
        rows.clear();
    }

    long earliestExpiration() {
        return earliestExpiration;
    }

    /** Takes at most a number of expired messages. If more are left, they are due at once. */
    List<Entry> takeExpired(long nowMs, int most) {
        List<Entry> expired = new ArrayList<>();
        long earliest = Long.MAX_VALUE;
        for (boolean more = rows.seek(0); more && expired.size() < most; more = rows.next()) {
            long expiration = rows.get(EXPIRATION);
            if (expiration > nowMs) {
                earliest = Math.min(earliest, expiration);
            } else if (expiration != 0) {
                expired.add(get(rows.key()));
            }
        }
        expired.forEach(this::remove);
        earliestExpiration = expired.size() == most ? nowMs : earliest;
        return expired;
    }
}
