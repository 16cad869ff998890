package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Matches messages with readers, and does what falls due in a queue: delays, retries, probes and expiry. Nothing polls. */
final class Dispatcher {
    /** A sweep reads the whole backlog. A message that expires between two is still never delivered. */
    private static final long SWEEP_INTERVAL_MS = 1000;

    private final Guard guard;
    private final Storage storage;
    private final Discards discards;

    Dispatcher(Guard guard, Storage storage, Discards discards) {
        this.guard = guard;
        this.storage = storage;
        this.discards = discards;
    }

    CompletableFuture<Boolean> claim(Reader reader, boolean wait) {
        if (reader.pending != null) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER, "The reader is already waiting for a message.");
        }
        Queue queue = reader.queue;
        long nowMs = guard.nowMs();
        if (admitDue(queue, nowMs)) {
            dispatch(queue);
        }
        Search search = search(nowMs);
        boolean holds = reader.held != null || tryClaim(reader, search, nowMs);
        if (holds || (!wait && !search.ranOut())) {
            return completedFuture(holds);
        }
        CompletableFuture<Boolean> pending = new CompletableFuture<>();
        reader.pending = pending;
        reader.waits = wait;
        queue.searchers += wait ? 0 : 1;
        queue.waiters.add(reader);
        searchOn(queue, search);
        return pending;
    }

    void stopWaiting(Reader reader) {
        if (reader.queue.waiters.remove(reader)) {
            answer(reader, false);
        }
    }

    void release(Reader reader) {
        stopWaiting(reader);
        Entry entry = reader.held;
        if (entry != null) {
            reader.held = null;
            reader.queue.outage.released(entry);
            putBack(entry, 0);
            dispatch(reader.queue);
        }
    }

    /** Returns the message that a reader holds, unless it has expired since the claim. */
    @Nullable
    Entry heldBy(Reader reader) {
        Entry entry = reader.held;
        if (entry != null && entry.expiration != 0 && entry.isExpired(guard.nowMs())) {
            release(reader);
            return null;
        }
        return entry;
    }

    /** Adds a message to its queue. Call {@link #dispatch} once the whole unit of work is in. */
    void arrive(Entry entry) {
        Queue queue = entry.queue;
        queue.countIn(entry);
        if (entry.dueMs != 0 && !queue.deleted && entry.dueMs > guard.nowMs()) {
            queue.delayed.add(entry);
        } else {
            putBack(entry, 0);
        }
    }

    /** Returns a message to its own place, at once or from the given time. */
    void putBack(Entry entry, long dueMs) {
        Queue queue = entry.queue;
        if (queue.deleted) {
            discards.one(entry);
        } else if (dueMs == 0) {
            queue.backlog.add(entry);
        } else {
            entry.dueMs = dueMs;
            queue.groups.rests(entry);
            queue.resting.add(entry);
        }
    }

    /** Serves whoever can now be served, and sets the queue's alarm. */
    void dispatch(Queue queue) {
        long nowMs = guard.nowMs();
        admitDue(queue, nowMs);
        serveWaiters(queue, nowMs);
        setAlarm(queue, nowMs);
    }

    void failWaiters(Queue queue, MessageQueueException reason) {
        for (Reader reader : queue.waiters) {
            CompletableFuture<Boolean> pending = endClaim(reader);
            guard.afterwards(() -> pending.completeExceptionally(reason));
        }
        queue.waiters.clear();
    }

    /** Tells whether any message's time had come. */
    private static boolean admitDue(Queue queue, long nowMs) {
        boolean any = false;
        for (; dueMs(queue.delayed) <= nowMs; any = true) {
            queue.backlog.add(queue.delayed.remove());
        }
        for (; dueMs(queue.resting) <= nowMs; any = true) {
            queue.outage.retry(queue.resting.remove());
        }
        return any;
    }

    private void serveWaiters(Queue queue, long nowMs) {
        if (queue.waiters.isEmpty()) {
            return;
        }
        Search search = search(nowMs);
        Iterator<Reader> waiters = queue.waiters.iterator();
        while (waiters.hasNext() && !search.ranOut() && mayHaveAnswers(queue)) {
            Reader reader = waiters.next();
            boolean holds = tryClaim(reader, search, nowMs);
            if (holds || (!reader.waits && !search.ranOut())) {
                waiters.remove();
                answer(reader, holds);
            }
        }
        searchOn(queue, search);
    }

    private boolean tryClaim(Reader reader, Search search, long nowMs) {
        Queue queue = reader.queue;
        if (!queue.outage.admits(reader, nowMs)) {
            return false;
        }
        while (true) {
            Entry entry = search.next(reader);
            if (entry == null && (search.ranOut() || !queue.outage.offerNextInTurn())) {
                return false;
            }
            if (entry != null && take(reader, entry)) {
                return true;
            }
        }
    }

    private static boolean take(Reader reader, Entry entry) {
        Queue queue = reader.queue;
        queue.groups.taken(entry, reader.consumer);
        queue.backlog.remove(entry);
        if (queue.outage.isOutOfTurn(entry)) {
            queue.groups.rests(entry);
            queue.outage.retry(entry);
            return false;
        }
        queue.outage.claimed(reader, entry);
        reader.held = entry;
        return true;
    }

    private Search search(long nowMs) {
        return new Search(storage, nowMs, discards::expired);
    }

    private void searchOn(Queue queue, Search search) {
        if (search.ranOut() && !queue.searchScheduled) {
            queue.searchScheduled = true;
            guard.soon(() -> {
                queue.searchScheduled = false;
                dispatch(queue);
            });
        }
    }

    private void answer(Reader reader, boolean holds) {
        CompletableFuture<Boolean> pending = endClaim(reader);
        guard.afterwards(() -> pending.complete(holds));
    }

    private static CompletableFuture<Boolean> endClaim(Reader reader) {
        CompletableFuture<Boolean> pending = requireNonNull(reader.pending);
        reader.pending = null;
        reader.queue.searchers -= reader.waits ? 0 : 1;
        return pending;
    }

    private static boolean mayHaveAnswers(Queue queue) {
        return !queue.backlog.isEmpty() || queue.searchers > 0 || queue.outage.isOn();
    }

    private void setAlarm(Queue queue, long nowMs) {
        long dueMs = Math.min(
                Math.min(dueMs(queue.delayed), dueMs(queue.resting)),
                Math.min(sweepDueMs(queue), queue.outage.nextProbeMs(nowMs)));
        if (dueMs < queue.alarmMs && !queue.deleted) {
            if (queue.alarm != null) {
                queue.alarm.cancel();
            }
            queue.alarmMs = dueMs;
            queue.alarm = guard.after(dueMs - nowMs, () -> onAlarm(queue));
        }
    }

    private void onAlarm(Queue queue) {
        queue.alarmMs = Long.MAX_VALUE;
        long nowMs = guard.nowMs();
        if (sweepDueMs(queue) <= nowMs) {
            // The next sweep is set when this one's removals are written, so a long backlog is swept at the log's pace.
            queue.nextSweepMs = Long.MAX_VALUE;
            discards.sweep(queue, nowMs, more -> {
                queue.nextSweepMs = more ? 0 : nowMs + SWEEP_INTERVAL_MS;
                dispatch(queue);
            });
        }
        dispatch(queue);
    }

    private static long dueMs(PriorityQueue<Entry> entries) {
        return entries.isEmpty() ? Long.MAX_VALUE : entries.element().dueMs;
    }

    private static long sweepDueMs(Queue queue) {
        return Math.max(queue.backlog.earliestExpiration(), queue.nextSweepMs);
    }
}
