package io.lanner.engine;

import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.message.Envelope;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Settles units of work. Every message enters and leaves a queue through here. */
final class Ledger {
    private static final Logger LOG = System.getLogger(Ledger.class.getName());

    private final Engine engine;
    private final Storage storage;
    private final Dispatcher dispatcher;

    Ledger(Engine engine) {
        this.engine = engine;
        this.storage = engine.storage;
        this.dispatcher = engine.dispatcher;
    }

    /** Takes on a message for a queue. It holds its space from now until it is withdrawn or leaves. */
    void admit(Entry entry, @Nullable Content content) {
        if (entry.isCopy()) {
            entry.keptMs = entry.keptMs != 0 ? entry.keptMs : engine.guard.nowMs();
            entry.expiration = engine.retention.expirationOf(entry);
        }
        if (entry.expiration != 0 || entry.dueMs != 0 || entry.queue.outgoing != null) {
            entry.startTimers(engine.guard.steadyLeadMs());
        }
        entry.queue.incoming++;
        engine.quotas.charge(entry);
        if (content != null) {
            engine.memory.hold(entry, content);
            engine.chute.shutIfMemoryIsShort();
        }
    }

    /** Adds a message to a unit that comes of another in it, as a notice or a move does. */
    void derive(Entry entry, Content content, Unit unit) {
        entry.isDerived = true;
        admit(entry, content);
        unit.sends.add(entry);
    }

    /** Undoes {@link #admit} for a message that never arrived. */
    void withdraw(Entry entry) {
        entry.queue.incoming--;
        engine.quotas.release(entry);
        storage.forget(entry);
        entry.queue.vanishIfUnused();
        engine.discards.dropRecordIfEmptied(entry.queue);
    }

    /** Stops counting a message that has left its queue. */
    void leave(Entry entry) {
        Queue queue = entry.queue;
        queue.messages--;
        queue.deadLetters -= entry.is(Entry.DEAD) ? 1 : 0;
        engine.quotas.release(entry);
        queue.groups.settled(entry);
        queue.outages.left(entry);
        engine.lastErrors.left(entry);
        unlock(entry);
        queue.vanishIfUnused();
        engine.discards.left(entry);
    }

    /** Ties a claimed message to a unit and counts the attempt, so that even a crash does not lose the count. */
    CompletableFuture<Void> deliver(Unit unit, Entry entry, Content content) {
        if (Notices.followsReceipt(entry)) {
            engine.notices.received(entry, content, unit);
        }
        entry.deliveries++;
        entry.queue.locked.insert(entry.place());
        unit.removals.add(entry);
        // If this delivery kills the process, no rollback will add its strike.
        return storage.noteAttempts(entry, entry.deliveries, entry.strikes + 1);
    }

    /** Delivers a claimed message and removes it at once. */
    CompletableFuture<Void> receive(Entry entry, Content content) {
        if (!Notices.followsReceipt(entry)) {
            return noteRemovals(List.of(entry));
        }
        Unit unit = new Unit();
        return Futures.both(deliver(unit, entry, content), commit(unit));
    }

    /** Commits a unit, and waits for a sync only if it has more to it than receiving. */
    CompletableFuture<Void> acknowledge(Unit unit) {
        return unit.sends.isEmpty() && unit.discards.isEmpty() ? noteRemovals(unit.removals) : commit(unit);
    }

    /** Commits a unit, and rolls it back if the log refuses. */
    CompletableFuture<Void> commit(Unit unit) {
        return commit(unit, new Change());
    }

    CompletableFuture<Void> commit(Unit unit, Change change) {
        return commit(unit, change, () -> apply(unit), () -> rollback(unit));
    }

    /** Writes a unit together with other changes. Its messages get their order here. */
    CompletableFuture<Void> commit(Unit unit, Change change, Runnable stored, Runnable failed) {
        unit.sends.forEach(entry -> storage.place(entry, change));
        unit.leaving().forEach(entry -> storage.remove(entry, change));
        return storage.write(change, stored, failed);
    }

    /** Makes a unit's effect visible, once it is durable. */
    void apply(Unit unit) {
        List<Entry> leaving = unit.leaving();
        unit.removals.forEach(Ledger::countReceipt);
        for (Entry entry : leaving) {
            leave(entry);
            storage.forget(entry);
        }
        for (Entry entry : unit.sends) {
            storage.settle(entry);
            dispatcher.arrive(entry);
        }
        dispatch(leaving);
        dispatch(unit.sends);
    }

    void rollback(Unit unit) {
        long nowMs = engine.guard.steadyMs();
        List<Entry> leaving = unit.leaving();
        unit.sends.forEach(this::withdraw);
        leaving.forEach(Ledger::unlock);
        unit.discards.forEach(entry -> dispatcher.putBack(entry, 0));
        unit.removals.forEach(entry -> fail(entry, unit.error, nowMs));
        dispatch(leaving);
    }

    /** Dead-letters a message once the rest of its unit is back, so that no reader is given a later message of that first. */
    void deadLetterSoon(Entry entry) {
        engine.guard.atEnd(() -> Futures.forget(deadLetter(entry)));
    }

    /** Moves a message that is out of deliveries to a dead-letter queue. If that fails, it is tried again later. */
    CompletableFuture<Void> deadLetter(Entry entry) {
        Queue queue = entry.queue;
        Envelope message;
        try {
            message = storage.load(entry).message;
        } catch (MessageQueueException e) {
            LOG.log(Level.ERROR, "Cannot dead-letter a message from queue " + queue.address + ". " + e.getMessage());
            setAside(entry, e);
            return Futures.done();
        }
        String reason = "Delivery failed " + entry.strikes + " times, and the queue's maxDeliveries is "
                + queue.settings.maxDeliveries + ".";
        Unit move = new Unit();
        move.discards.add(entry);
        Queue target = engine.notices.deadLetter(entry, message, MessageClass.NACK_RECEIVE_REJECTED, reason, move);
        engine.notices.acknowledge(entry, message, MessageClass.NACK_RECEIVE_REJECTED, move);
        Runnable moved = () -> {
            queue.deadLettered++;
            apply(move);
            engine.guard.afterwards(() -> LOG.log(
                    Level.WARNING,
                    "Moved " + message.headers().id() + " from queue " + queue.address + " to " + target.address + ". "
                            + reason));
        };
        Runnable refused = () -> {
            move.sends.forEach(this::withdraw);
            putOff(entry);
        };
        return commit(move, new Change(), moved, refused);
    }

    /** Returns a message that was locked, but neither delivered nor taken, to its place. */
    void giveBack(Entry entry) {
        unlock(entry);
        dispatcher.putBack(entry, 0);
    }

    /** Lets later messages pass one that cannot be read: for now, or for good if it is damaged. */
    void setAside(Entry entry, MessageQueueException why) {
        Queue queue = entry.queue;
        if (!(why instanceof DamagedRecordException) || queue.lossOf(entry, 0) != null) {
            putOff(entry);
            return;
        }
        LOG.log(
                Level.ERROR,
                "Message " + entry.place() + " in queue " + queue.address + " cannot be delivered. "
                        + why.getMessage());
        queue.groups.settled(entry);
        queue.damaged.add(entry, Long.MAX_VALUE);
        engine.guard.atEnd(() -> dispatcher.dispatch(queue));
    }

    /** Sets a damaged message aside that was only being looked at, unless it is no longer in its queue's order. */
    void setAsideIfWaiting(Entry seen, DamagedRecordException why) {
        Positions positions = Positions.forOperator(seen.queue, 0);
        Entry entry = positions.at(seen.place());
        if (entry != null && seen.queue.damaged.find(seen.place()) == null) {
            positions.take(entry, this);
            setAside(entry, why);
        }
    }

    private void putOff(Entry entry) {

        dispatcher.putBack(entry, engine.guard.steadyMs() + QueueSettings.MAX_RETRY_DELAY_MS);
        engine.guard.atEnd(() -> dispatcher.dispatch(entry.queue));
    }

    private CompletableFuture<Void> noteRemovals(List<Entry> entries) {
        CompletableFuture<Void> noted = Futures.done();
        for (Entry entry : entries) {
            noted = Futures.both(noted, storage.noteRemoval(entry));
            countReceipt(entry);
            leave(entry);
        }
        dispatch(entries);
        return noted;
    }

    private void fail(Entry entry, @Nullable String error, long nowMs) {
        Queue queue = entry.queue;
        entry.strikes++;
        if (error != null) {
            engine.lastErrors.put(entry, error);
        }
        if (queue.lossOf(entry, nowMs) != null) {
            engine.discards.lose(entry);
        } else if (queue.settings.exhausts(entry)) {
            deadLetterSoon(entry);
        } else {
            queue.outages.failed(entry, nowMs);
            long delayMs = queue.outages.isOn(entry.selector()) ? 0 : queue.settings.delayAfter(entry.deliveries);
            dispatcher.putBack(entry, delayMs == 0 ? 0 : nowMs + delayMs);
        }
    }

    private static void countReceipt(Entry entry) {
        entry.queue.received++;
        entry.queue.outages.succeeded(entry);
    }

    private static void unlock(Entry entry) {
        if (entry.queue.locked.find(entry.place())) {
            entry.queue.locked.remove();
        }
    }

    private void dispatch(List<Entry> entries) {
        Queue previous = null;
        for (Entry entry : entries) {
            if (!entry.queue.equals(previous)) {
                previous = entry.queue;
                dispatcher.dispatch(previous);
            }
        }
    }
}
