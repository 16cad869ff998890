package io.lanner.engine.queue;

import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The ready messages of one queue, by place. A plain stored one takes sixteen bytes. */
final class Backlog implements Places {
    private static final int SIZE_AND_FLAGS = 0;
    private static final int ATTEMPTS = 1;
    private static final int EXPIRATION = 2;
    private static final int BODY_ID = 3;
    private static final int GROUP = 4;
    private static final int COLUMNS = 5;

    private final Queue queue;
    private final SortedTable<MessageContent> rows;

    /** No row expires before this. */
    private long earliestExpiration = Long.MAX_VALUE;

    Backlog(Queue queue, LongConsumer meter) {
        this.queue = queue;
        this.rows = new SortedTable<>(COLUMNS, meter);
    }

    boolean isEmpty() {
        return rows.size() == 0;
    }

    long size() {
        return rows.size();
    }

    boolean contains(long place) {
        return rows.find(place);
    }

    void add(QueueEntry entry) {
        rows.insert(entry.place());
        rows.set(SIZE_AND_FLAGS, (long) entry.size() << Integer.SIZE | entry.flags());
        rows.set(ATTEMPTS, entry.attempts());
        rows.set(EXPIRATION, entry.expiration());
        rows.set(BODY_ID, entry.bodyId());
        rows.set(GROUP, entry.group());
        rows.attach(entry.content());
        if (entry.expiration() != 0) {
            earliestExpiration = Math.min(earliestExpiration, entry.expiration());
        }
    }

    @Override
    public @Nullable QueueEntry find(long place) {
        return rows.find(place) ? current() : null;
    }

    @Override
    public long atOrAfter(long place) {
        return rows.seek(place) ? rows.key() : NONE;
    }

    @Override
    public long before(long place) {
        return rows.seekBefore(place) ? rows.key() : NONE;
    }

    /** Returns a copy of a row, which must exist. */
    QueueEntry get(long place) {
        moveTo(place);
        return current();
    }

    void remove(QueueEntry entry) {
        moveTo(entry.place());
        rows.remove();
    }

    void clear() {
        rows.clear();
    }

    long earliestExpiration() {
        return earliestExpiration;
    }

    /** Returns at most a number of expired messages, which the caller must remove. */
    List<QueueEntry> findExpired(long nowMs, int most) {
        List<QueueEntry> expired = new ArrayList<>();
        long earliest = Long.MAX_VALUE;
        for (boolean more = rows.seek(0); more && expired.size() < most; more = rows.next()) {
            long expiration = rows.get(EXPIRATION);
            if (expiration > nowMs) {
                earliest = Math.min(earliest, expiration);
            } else if (expiration != 0) {
                expired.add(current());
            }
        }
        earliestExpiration = expired.size() == most ? nowMs : earliest;
        return expired;
    }

    private void moveTo(long place) {
        if (!rows.find(place)) {
            throw new IllegalStateException("Queue " + queue.address() + " has no ready message at " + place);
        }
    }

    private QueueEntry current() {
        long sizeAndFlags = rows.get(SIZE_AND_FLAGS);
        return new QueueEntry(
                queue,
                rows.key(),
                (int) sizeAndFlags,
                (int) (sizeAndFlags >>> Integer.SIZE),
                rows.get(EXPIRATION),
                rows.get(BODY_ID),
                rows.get(GROUP),
                rows.get(ATTEMPTS),
                rows.attachment());
    }
}
