package io.lanner.engine;

import io.lanner.support.SortedTable;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * Paces the retries of a queue's consumers that have one selector, while everything that they are given fails. They share one
 * pause, and one message is retried after each. The messages stay in the backlog meanwhile, where other consumers can have them.
 */
final class Outage {
    /** The places of the messages that wait for their turn, by how often they have failed. Some may have gone since. */
    private final NavigableMap<Integer, SortedTable<Void>> waiting = new TreeMap<>();

    private int pauses;
    private long pauseEndMs;

    /** The message that was given out after the last pause. */
    private long retriedId;

    Outage(QueueSettings settings, long nowMs) {
        pause(settings, nowMs);
    }

    boolean isPausing(long nowMs) {
        return nowMs < pauseEndMs;
    }

    long pauseEndMs() {
        return pauseEndMs;
    }

    void awaitTurn(Entry entry) {
        waiting.computeIfAbsent(entry.strikes, strikes -> new SortedTable<>(0)).insert(entry.place());
    }

    /** Returns the place of the least tried message, which then waits no more, or {@link Backlog#NONE}. */
    long takeLeastTried(Backlog backlog) {
        while (!waiting.isEmpty()) {
            int strikes = waiting.firstKey();
            SortedTable<Void> places = waiting.firstEntry().getValue();
            while (places.seek(0)) {
                long place = places.key();
                places.remove();
                Entry entry = backlog.find(place);
                if (entry != null && entry.strikes == strikes) {
                    return place;
                }
            }
            waiting.remove(strikes);
        }
        return Backlog.NONE;
    }

    /** Begins the next pause. It does not wait for the retry's outcome, which may never come. */
    void retried(Entry entry, long nowMs) {
        retriedId = entry.id;
        pause(entry.queue.settings, nowMs);
    }

    /** Hears that a claim was given back. If that was the retry, it has not been made. */
    void released(Entry entry) {
        if (entry.id == retriedId) {
            retriedId = 0;
            pauses--;
            pauseEndMs = 0;
        }
    }

    void forEachWaiting(LongConsumer action) {
        for (SortedTable<Void> places : waiting.values()) {
            for (boolean more = places.seek(0); more; more = places.next()) {
                action.accept(places.key());
            }
        }
    }

    private void pause(QueueSettings settings, long nowMs) {
        pauseEndMs = nowMs + settings.outagePauseMs(pauses++);
    }
}
