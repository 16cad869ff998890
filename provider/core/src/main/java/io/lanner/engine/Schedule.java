package io.lanner.engine;

import io.lanner.support.SortedTable;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Messages that are out of their queue's backlog until a time, found by that time or by their place. */
final class Schedule implements Places {
    private final SortedTable<Entry> byPlace = new SortedTable<>(0);
    private final NavigableSet<Entry> byTime = new TreeSet<>(Entry.SOONEST_FIRST);

    boolean isEmpty() {
        return byTime.isEmpty();
    }

    int size() {
        return byTime.size();
    }

    /** One that expires first is due then, since it is in the backlog that expired messages are found. */
    void add(Entry entry, long dueMs) {
        entry.wakeMs = entry.expiration == 0 ? dueMs : Math.min(dueMs, entry.expiration);
        byPlace.insert(entry.place());
        byPlace.attach(entry);
        byTime.add(entry);
    }

    long nextDueMs() {
        return isEmpty() ? Long.MAX_VALUE : byTime.first().wakeMs;
    }

    Entry takeDue() {
        return remove(byTime.first());
    }

    /** Does nothing if the message is not here. */
    Entry remove(Entry entry) {
        if (byPlace.find(entry.place())) {
            byPlace.remove();
            byTime.remove(entry);
        }
        return entry;
    }

    List<Entry> entries() {
        return List.copyOf(byTime);
    }

    @Override
    public @Nullable Entry find(long place) {
        return byPlace.find(place) ? byPlace.attachment() : null;
    }

    @Override
    public long atOrAfter(long place) {
        return byPlace.seek(place) ? byPlace.key() : Backlog.NONE;
    }

    @Override
    public long before(long place) {
        return byPlace.seekBefore(place) ? byPlace.key() : Backlog.NONE;
    }
}
