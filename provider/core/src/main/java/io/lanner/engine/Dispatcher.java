package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Matches messages with readers, and does what falls due in a queue: retries, probes and expiry. Nothing polls. */
final class Dispatcher {
    /** A sweep reads the whole backlog. A message that expires between two is still never delivered. */
    private static final long SWEEP_INTERVAL_MS = 1000;

    private final Guard guard;
    private final Storage storage;

    Dispatcher(Guard guard, Storage storage) {
        this.guard = guard;
        this.storage = storage;
    }

    CompletableFuture<Boolean> claim(Reader reader, boolean wait) {
        if (reader.pending != null) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER, "The reader is already waiting for a message.");
        }
        Queue queue = reader.queue;
        long nowMs = guard.nowMs();
        serveWaiters(queue, nowMs);
        boolean holds = reader.held != null || tryClaim(reader, nowMs);
        if (holds || !wait) {
            return completedFuture(holds);
        }
        CompletableFuture<Boolean> pending = new CompletableFuture<>();
        reader.pending = pending;
        queue.waiters.add(reader);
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
        entry.queue.countIn(entry);
        putBack(entry, 0);
    }

    /** Returns a message to its own place, at once or from the given time. */
    void putBack(Entry entry, long dueMs) {
        Queue queue = entry.queue;
        if (queue.deleted) {
            discard(entry);
        } else if (dueMs == 0) {
            queue.backlog.add(entry);
        } else {
            entry.dueMs = dueMs;
            queue.resting.add(entry);
        }
    }

    /** Serves whoever can now be served, and sets the queue's alarm. */
    void dispatch(Queue queue) {
        long nowMs = guard.nowMs();
        serveWaiters(queue, nowMs);
        setAlarm(queue, nowMs);
    }

    void failWaiters(Queue queue, MessageQueueException reason) {
        for (Reader reader : queue.waiters) {
            CompletableFuture<Boolean> pending = requireNonNull(reader.pending);
            reader.pending = null;
            guard.afterwards(() -> pending.completeExceptionally(reason));
        }
        queue.waiters.clear();
    }

    /** Drops a deleted queue's messages. Those that are being delivered go when they come back. */
    void drop(Queue queue) {
        queue.deleted = true;
        for (long place = queue.backlog.first(); place != Backlog.NONE; place = queue.backlog.first()) {
            discard(queue.backlog.take(place));
        }
        queue.resting.forEach(this::discard);
        queue.resting.clear();
        if (queue.alarm != null) {
            queue.alarm.cancel();
        }
    }

    private void serveWaiters(Queue queue, long nowMs) {
        while (!queue.resting.isEmpty() && queue.resting.element().dueMs <= nowMs) {
            queue.backlog.add(queue.resting.remove());
        }
        if (queue.waiters.isEmpty()) {
            return;
        }
        Iterator<Reader> waiters = queue.waiters.iterator();
        while (waiters.hasNext() && queue.backlog.first() != Backlog.NONE) {
            Reader reader = waiters.next();
            if (tryClaim(reader, nowMs)) {
                waiters.remove();
                answer(reader, true);
            }
        }
    }

    private boolean tryClaim(Reader reader, long nowMs) {
        Queue queue = reader.queue;
        if (!queue.outage.admits(reader, nowMs)) {
            return false;
        }
        for (long place = nextPlace(queue); place != Backlog.NONE; place = nextPlace(queue)) {
            Entry entry = queue.backlog.take(place);
            if (!entry.isExpired(nowMs)) {
                reader.held = entry;
                queue.outage.claimed(reader, entry);
                return true;
            }
            expire(entry);
        }
        return false;
    }

    private static long nextPlace(Queue queue) {
        return queue.outage.isOn() ? queue.outage.nextInTurn() : queue.backlog.first();
    }

    private void answer(Reader reader, boolean holds) {
        CompletableFuture<Boolean> pending = requireNonNull(reader.pending);
        reader.pending = null;
        guard.afterwards(() -> pending.complete(holds));
    }

    private void setAlarm(Queue queue, long nowMs) {
        long dueMs = Math.min(sweepDueMs(queue), queue.outage.nextProbeMs(nowMs));
        if (!queue.resting.isEmpty()) {
            dueMs = Math.min(dueMs, queue.resting.element().dueMs);
        }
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
            queue.nextSweepMs = nowMs + SWEEP_INTERVAL_MS;
            queue.backlog.takeExpired(nowMs, this::expire);
        }
        dispatch(queue);
    }

    private static long sweepDueMs(Queue queue) {
        return Math.max(queue.backlog.earliestExpiration(), queue.nextSweepMs);
    }

    private void expire(Entry entry) {
        entry.queue.expired++;
        discard(entry);
    }

    private void discard(Entry entry) {
        entry.queue.countOut(entry);
        Futures.forget(storage.noteRemoval(entry));
        storage.forget(entry);
    }
}
