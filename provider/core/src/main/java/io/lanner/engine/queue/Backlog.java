package io.lanner.engine.queue;

import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.selection.HeaderIndexes;
import io.lanner.engine.selection.IndexKeys;
import io.lanner.selector.MessageFields;
import io.lanner.selector.Selector;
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

    /** An arrival with a longer head is left for a search to index, which has a budget for that. */
    private static final int MAX_HEAD_INDEXED_ON_ARRIVAL = 2048;

    private final Queue queue;
    private final SortedTable<MessageContent> rows;

    /** Null until a selector has asked for an index. */
    private @Nullable HeaderIndexes indexes;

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
        if (indexes != null) {
            indexes.added(entry.place());
            index(entry, entry.content());
        }
    }

    /** Tells its indexes of a message whose content is at hand, so that no search has to read it. */
    void index(QueueEntry entry, @Nullable MessageContent content) {
        if (indexes != null
                && content != null
                && content.envelope().head().length <= MAX_HEAD_INDEXED_ON_ARRIVAL
                && indexes.wants(entry.place())) {
            indexes.put(entry.place(), IndexKeys.of(new MessageFields(entry.toReceived(content))));
        }
    }

    void index(long place, IndexKeys keys) {
        if (indexes != null) {
            indexes.put(place, keys);
        }
    }

    HeaderIndexes indexes(EngineLock lock) {
        if (indexes == null) {
            indexes = new HeaderIndexes(lock, queue.backlogMemory(), this::atOrAfter, this::size);
        }
        return indexes;
    }

    /** Returns itself with only those messages, going forward, that may have a key. */
    Places narrowedTo(Selector.Key key, EngineLock lock) {
        return new Places() {
            @Override
            public @Nullable QueueEntry find(long place) {
                return Backlog.this.find(place);
            }

            @Override
            public long atOrAfter(long place) {
                return indexes(lock).candidateAtOrAfter(key, place);
            }

            @Override
            public long before(long place) {
                return Backlog.this.before(place);
            }
        };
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
        if (indexes != null) {
            indexes.removed(entry.place());
        }
    }

    void clear() {
        rows.clear();
        if (indexes != null) {
            indexes.dropAll();
        }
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
