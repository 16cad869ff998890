package io.lanner.engine.queue;

import io.lanner.support.SortedTable;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What has failed for a queue's consumers that have one selector, since their last success. When several messages keep failing,
 * that is an outage, and it opens: the consumers then share one pause, and one message is retried after each.
 *
 * <p>A message that waits for its turn stays in the backlog, where consumers with other selectors can have it.
 */
final class CircuitBreaker {
    private static final int SEVERAL_MESSAGES = 3;

    /** Rolling a batch back once or twice is no outage. */
    private static final int KEEPS_FAILING = 3;

    private static final int FAILURES = 0;

    private final LongConsumer meter;

    /** How often each has failed, by its id, for as long as it is in the queue. */
    private final SortedTable<Void> failed;

    /** The places of the messages that wait for their turn, by their failed deliveries. Some may have gone since. */
    private final NavigableMap<Integer, SortedTable<Void>> waiting = new TreeMap<>();

    private int keepFailing;
    private boolean open;
    private int pauses;
    private long pauseEndMs;

    /** The message that was given out after the last pause. */
    private long retriedId;

    CircuitBreaker(LongConsumer meter) {
        this.meter = meter;
        this.failed = new SortedTable<>(1, meter);
    }

    boolean isEmpty() {
        return failed.size() == 0;
    }

    boolean isOpen() {
        return open;
    }

    boolean has(QueueEntry entry) {
        return failed.find(entry.id());
    }

    /** Counts some failures of a message, and tells whether it opens with them. */
    boolean failed(QueueEntry entry, int failures, long nowMs) {
        long before = failuresOf(entry);
        failed.insert(entry.id());
        failed.set(FAILURES, before + failures);
        keepFailing += before < KEEPS_FAILING && before + failures >= KEEPS_FAILING ? 1 : 0;
        if (open || keepFailing < SEVERAL_MESSAGES) {
            return false;
        }
        open = true;
        pause(entry.queue().settings(), nowMs);
        return true;
    }

    /** Takes back one failure of a message. */
    void uncount(QueueEntry entry) {
        long failures = failuresOf(entry);
        if (failures <= 1) {
            left(entry);
        } else {
            keepFailing -= failures == KEEPS_FAILING ? 1 : 0;
            failed.set(FAILURES, failures - 1);
        }
    }

    void left(QueueEntry entry) {
        if (failed.find(entry.id())) {
            keepFailing -= failed.get(FAILURES) >= KEEPS_FAILING ? 1 : 0;
            failed.remove();
        }
    }

    /**
     * Tells whether a message must wait until it is the least tried or, where the queue's order is fixed, for the pause.
     * Even before an outage, one that keeps failing must. Where a failure takes longer than a back-off, two messages would
     * otherwise take turns until they were dead, and no third would show that it is an outage.
     */
    boolean mustWait(QueueEntry entry, long nowMs) {
        if (entry.failedDeliveries() == 0) {
            return false;
        }
        if (entry.queue().keepsOrder()) {
            return isPausing(nowMs);
        }
        // With no retryDelay nothing else passes a failed message, and an outage has no pause to offer.
        return open
                || (failuresOf(entry) >= KEEPS_FAILING
                        && entry.queue().settings().retryDelayMs() > 0);
    }

    boolean isPausing(long nowMs) {
        return open && nowMs < pauseEndMs;
    }

    long pauseEndMs() {
        return pauseEndMs;
    }

    void awaitTurn(QueueEntry entry) {
        waiting.computeIfAbsent(entry.failedDeliveries(), failures -> new SortedTable<>(0, meter))
                .insert(entry.place());
    }

    void stopWaiting(QueueEntry entry) {
        SortedTable<Void> places = waiting.get(entry.failedDeliveries());
        if (places != null && places.find(entry.place())) {
            places.remove();
        }
    }

    /** Returns the least tried message that waits for its turn. */
    @Nullable
    QueueEntry leastTried(Backlog backlog) {
        while (!waiting.isEmpty()) {
            int failures = waiting.firstKey();
            SortedTable<Void> places = waiting.firstEntry().getValue();
            for (; places.seek(0); places.remove()) {
                QueueEntry entry = backlog.find(places.key());
                if (entry != null && entry.failedDeliveries() == failures) {
                    return entry;
                }
            }
            waiting.remove(failures);
        }
        return null;
    }

    /** Hears of a claim. A retry in an outage begins the next pause, which does not wait for an outcome that may never come. */
    void claimed(QueueEntry entry, long nowMs) {
        stopWaiting(entry);
        if (open && entry.failedDeliveries() > 0) {
            retriedId = entry.id();
            pause(entry.queue().settings(), nowMs);
        }
    }

    /** Hears that a claim was given back. If that was the retry, it has not been made. */
    void released(QueueEntry entry) {
        if (entry.id() == retriedId) {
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

    /** Gives back its memory before it is dropped. */
    void clear() {
        failed.clear();
        waiting.values().forEach(SortedTable::clear);
    }

    private long failuresOf(QueueEntry entry) {
        return failed.find(entry.id()) ? failed.get(FAILURES) : 0;
    }

    private void pause(QueueSettings settings, long nowMs) {
        pauseEndMs = nowMs + settings.outagePauseMs(pauses++);
    }
}
