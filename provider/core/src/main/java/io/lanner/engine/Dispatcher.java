package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.session.Claim;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers readers' claims. Nothing polls: a pending claim is looked at again when its queue changes. */
final class Dispatcher {
    private final Engine engine;
    private final Guard guard;

    Dispatcher(Engine engine) {
        this.engine = engine;
        this.guard = engine.guard;
    }

    CompletableFuture<Boolean> claim(Reader reader, Claim claim) {
        if (claim.peek()) {
            reader.checkAccess("peek", Access.PEEK, Reader.MAY_PEEK);
        } else {
            reader.checkAccess("receive", Access.RECEIVE, Reader.MAY_RECEIVE);
        }
        if (reader.pending != null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The reader is already waiting for a message.");
        }
        if (reader.held != null) {
            return Futures.of(true);
        }
        endTurn(reader);
        Queue queue = reader.queue;
        long nowMs = nowFor(queue);
        if (engine.timetable.admitDue(queue, nowMs)) {
            dispatch(queue);
        }
        reader.claim = claim;
        reader.peeked = null;
        Search search = new Search(engine, nowMs);
        boolean found = tryClaim(reader, search, nowMs);
        if (queue.outages.isAnyOn()) {
            // The claim may have begun a pause.
            engine.timetable.setAlarm(queue, nowMs);
        }
        if (found || (claim.timeoutMs() == 0 && !search.ranOut())) {
            return Futures.of(found);
        }
        searchOn(queue, search);
        return startWaiting(reader);
    }

    void stopWaiting(Reader reader) {
        if (reader.queue.waiters.remove(reader)) {
            answer(reader, false);
        }
    }

    void release(Reader reader) {
        stopWaiting(reader);
        if (reader.ahead != null) {
            reader.ahead.giveBack(false);
        }
        reader.peeked = null;
        Entry entry = reader.held;
        if (entry != null) {
            reader.held = null;
            FailureStreak streak = reader.streak();
            if (streak != null) {
                streak.released(entry);
            }
            putBack(entry, 0);
            endTurn(reader);
            dispatch(reader.queue);
        }
    }

    /**
     * Takes a reader's message from it for a delivery. If that is settled before its consumer is done with it, the reader
     * keeps the group until its next claim, which says that the consumer is.
     */
    void handOver(Reader reader, Entry entry, boolean settlesAtOnce) {
        if (entry.group != 0
                && reader.claim.position() == Claim.Position.HEAD
                && (settlesAtOnce || reader.spec.keepsGroups())) {
            reader.keptGroup.keep(entry.group, guard, () -> dispatch(reader.queue));
        }
        reader.handOver(entry);
    }

    /** Lets other readers have the queue or the group that this one's turn kept from them. */
    void endTurn(Reader reader) {
        Queue queue = reader.queue;
        boolean hadQueue = reader.equals(queue.turn);
        boolean hadGroup = reader.keptGroup.letGo();
        if (hadQueue) {
            queue.turn = null;
        }

        if (hadQueue || hadGroup) {
            dispatch(queue);
        }
    }

    /** Returns the message that a reader holds, unless it has expired or been purged since the claim. */
    @Nullable
    Entry heldBy(Reader reader) {
        Entry entry = reader.held;
        if (entry != null && reader.queue.lossOf(entry, entry.expiration == 0 ? 0 : guard.steadyMs()) != null) {
            release(reader);
            return null;
        }
        return entry;
    }

    /** Adds a message to its queue. Call {@link #dispatch} once the whole unit of work is in. */
    void arrive(Entry entry) {
        Queue queue = entry.queue;
        queue.incoming--;
        queue.messages++;
        queue.arrived++;
        queue.deadLetters += entry.is(Entry.DEAD) ? 1 : 0;
        engine.quotas.arrived(entry);
        queue.highestArrivedId = Math.max(queue.highestArrivedId, entry.id);
        if (queue.purge != null) {
            queue.purge.arrived(entry);
        }
        putBack(entry, 0);
    }

    /** Puts a message in its own place, from the given time or else as soon as its delivery delay allows. */
    void putBack(Entry entry, long dueMs) {
        Queue queue = entry.queue;
        if (queue.lossOf(entry, 0) != null) {
            engine.discards.lose(entry);
        } else if (dueMs != 0) {
            queue.groups.rests(entry);
            queue.retries.add(entry, dueMs);
        } else if (entry.dueMs != 0 && entry.dueMs > guard.steadyMs()) {
            queue.groups.settled(entry);
            queue.delayed.add(entry, entry.dueMs);
        } else {
            queue.backlog.add(entry);
        }
    }

    /** Serves whoever can now be served, and sets the queue's alarm. */
    void dispatch(Queue queue) {
        if (queue.outgoing != null) {
            engine.forwarder.changed(queue.outgoing);
        }
        if (queue.waiters.isEmpty() && !queue.hasTimers()) {
            return;
        }
        long nowMs = nowFor(queue);
        engine.timetable.admitDue(queue, nowMs);
        serveWaiters(queue, nowMs);
        // Serving can have given it its first timer.
        engine.timetable.setAlarm(queue, nowMs != 0 ? nowMs : nowFor(queue));
    }

    /** Gives a queue new settings, which may let its waiting readers go on. */
    void configure(Queue queue, QueueSettings settings) {
        queue.configure(settings);
        queue.family().forEach(this::dispatch);
    }

    void failWaiters(Queue queue, MessageQueueException reason) {
        queue.waiters.forEach(reader -> fail(reader, reason));
        queue.waiters.clear();
    }

    /** Reading the clock is a good part of what a message costs, and most queues have nothing that falls due. */
    private long nowFor(Queue queue) {
        return queue.hasTimers() ? guard.steadyMs() : 0;
    }

    private CompletableFuture<Boolean> startWaiting(Reader reader) {
        CompletableFuture<Boolean> pending = new CompletableFuture<>();
        long timeoutMs = reader.claim.timeoutMs();
        reader.pending = pending;
        reader.waitingSinceId = reader.queue.highestArrivedId;
        reader.queue.waiters.add(reader);
        engine.chute.shut(reader.queue);
        if (timeoutMs == 0) {
            reader.queue.searchers++;
        } else if (timeoutMs != Claim.FOREVER) {
            long wait = ++reader.waits;
            reader.timeout = guard.after(timeoutMs, () -> {
                // The alarm may have been waiting for the guard when it was cancelled.
                if (reader.waits == wait && reader.timeout != null) {
                    stopWaiting(reader);
                }
            });
        }
        return pending;
    }

    private void serveWaiters(Queue queue, long nowMs) {
        if (queue.waiters.isEmpty()) {
            return;
        }
        Search search = new Search(engine, nowMs);
        Iterator<Reader> waiters = queue.waiters.iterator();
        while (waiters.hasNext() && !search.ranOut() && mayHaveAnswers(queue)) {
            Reader reader = waiters.next();
            try {
                boolean found = tryClaim(reader, search, nowMs);
                if (found || (reader.claim.timeoutMs() == 0 && !search.ranOut())) {
                    waiters.remove();
                    answer(reader, found);
                }
            } catch (MessageQueueException unreadable) {
                waiters.remove();
                fail(reader, unreadable);
            }
        }
        searchOn(queue, search);
    }

    private static boolean mayHaveAnswers(Queue queue) {
        return !queue.backlog.isEmpty() || queue.searchers > 0 || !queue.retries.isEmpty();
    }

    private boolean tryClaim(Reader reader, Search search, long nowMs) {
        boolean asConsumer = reader.claim.position() == Claim.Position.HEAD && !reader.claim.peek();
        return asConsumer ? takeNext(reader, search, nowMs) : findPosition(reader, nowMs);
    }

    private static boolean takeNext(Reader reader, Search search, long nowMs) {
        Queue queue = reader.queue;
        boolean behindRetry = queue.keepsOrder() && !queue.retries.isEmpty();
        boolean behindOthers = reader.takesTurns() && (queue.turn != null || queue.locked.size() > 0);
        if (queue.settings.paused || behindRetry || behindOthers) {
            return false;
        }
        Entry entry = search.next(reader);
        if (entry == null) {
            return false;
        }
        entry.takenBy = reader.filter;
        queue.groups.taken(entry, reader.consumer);
        queue.backlog.remove(entry);
        FailureStreak streak = reader.streak();
        if (streak != null) {
            streak.claimed(entry, nowMs);
        }
        if (reader.takesTurns()) {
            queue.turn = reader;
        }
        reader.held = entry;
        return true;
    }

    /** Serves a claim that points at its message, which no retry delay, group or outage then holds back. */
    private boolean findPosition(Reader reader, long nowMs) {
        Positions positions = new Positions(reader.queue, nowMs);
        Entry entry = positions.find(reader);
        for (; entry != null && reader.queue.settings.exhausts(entry); entry = positions.find(reader)) {
            positions.take(entry, this);
            engine.ledger.deadLetterSoon(entry);
        }
        if (entry == null) {
            return false;
        }
        if (reader.usesCursor()) {
            reader.cursor = entry.place();
            reader.isOnMessage = true;
        }
        if (reader.claim.peek()) {
            // Loaded now, because the next reader in line may receive it.
            reader.peeked = entry.toReceived(loadInPlace(entry));
        } else {
            entry.takenBy = reader.filter;
            positions.take(entry, reader.consumer);
            reader.held = entry;
        }
        return true;
    }

    private Content loadInPlace(Entry entry) {
        try {
            return engine.storage.load(entry);
        } catch (DamagedRecordException damage) {
            engine.ledger.setAsideIfWaiting(entry, damage);
            throw damage;
        }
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

    private void answer(Reader reader, boolean found) {
        CompletableFuture<Boolean> pending = endClaim(reader);
        guard.afterwards(() -> pending.complete(found));
    }

    private void fail(Reader reader, MessageQueueException reason) {
        CompletableFuture<Boolean> pending = endClaim(reader);
        guard.afterwards(() -> pending.completeExceptionally(reason));
    }

    private static CompletableFuture<Boolean> endClaim(Reader reader) {
        CompletableFuture<Boolean> pending = requireNonNull(reader.pending);
        reader.pending = null;
        reader.queue.searchers -= reader.claim.timeoutMs() == 0 ? 1 : 0;
        if (reader.timeout != null) {
            reader.timeout.cancel();
            reader.timeout = null;
        }
        return pending;
    }
}
