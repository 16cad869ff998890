package io.lanner.engine;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A queue's messages that wait for a retry. Consumers pass them, but peeks, cursors and lookups see them in their places. */
final class Retries {
    private final NavigableMap<Long, Entry> byPlace = new TreeMap<>();
    private final NavigableSet<Entry> resting = new TreeSet<>(Entry.SOONEST_FIRST);

    /** Those whose rest is over, and that wait for their turn in an outage. */
    private final Set<Entry> inLine = new LinkedHashSet<>();

    boolean isEmpty() {
        return byPlace.isEmpty();
    }

    void rest(Entry entry, long dueMs) {
        entry.dueMs = dueMs;
        byPlace.put(entry.place(), entry);
        resting.add(entry);
    }

    long nextDueMs() {
        return resting.isEmpty() ? Long.MAX_VALUE : resting.first().dueMs;
    }

    Entry takeDue() {
        return remove(resting.first());
    }

    void joinLine(Entry entry) {
        byPlace.put(entry.place(), entry);
        inLine.add(entry);
    }

    int lineLength() {
        return inLine.size();
    }

    Entry takeFirstInLine() {
        return remove(inLine.iterator().next());
    }

    NavigableMap<Long, Entry> byPlace() {
        return Collections.unmodifiableNavigableMap(byPlace);
    }

    Entry remove(Entry entry) {
        byPlace.remove(entry.place());
        resting.remove(entry);
        inLine.remove(entry);
        return entry;
    }
}
