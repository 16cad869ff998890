package io.lanner.engine;

import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Envelope;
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
        if (entry.expiration != 0 || entry.dueMs != 0) {
            entry.startTimers(engine.guard.steadyLeadMs());
        }
        entry.queue.incoming++;
        engine.quotas.charge(entry);
        if (content != null) {
            engine.memory.hold(entry, content);
            engine.chute.shutIfMemoryIsShort();
        }
    }

    /** Undoes {@link #admit} for a message that never arrived. */
    void withdraw(Entry entry) {
        entry.queue.incoming--;
        engine.quotas.release(entry);
        storage.forget(entry);
        entry.queue.vanishIfUnused();
        engine.discards.left(entry.queue);
    }

    /** Stops counting a message that has left its queue. */
    void leave(Entry entry) {
        Queue queue = entry.queue;
        queue.messages--;
        queue.deadLetters -= entry.is(Entry.DEAD) ? 1 : 0;
        engine.quotas.release(entry);
        queue.groups.settled(entry);
        unlock(entry);
        queue.vanishIfUnused();
        engine.discards.left(queue);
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
        return storage.noteAttempts(
                entry, entry.deliveries, entry.queue.outage.isOn() ? entry.strikes : entry.strikes + 1);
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
        unit.removals.forEach(entry -> fail(entry, nowMs));
        dispatch(leaving);
    }

    /** Moves a message that is out of deliveries to a dead-letter queue. If that fails, it is retried as before. */
    CompletableFuture<Void> deadLetter(Entry entry) {
        Queue queue = entry.queue;
        Envelope message;
        try {
            message = storage.load(entry).message;
        } catch (MessageQueueException e) {
            LOG.log(Level.ERROR, "Cannot dead-letter a message from queue " + queue.address + ". " + e.getMessage());
            setAside(entry);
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
            setAside(entry);
        };
        return commit(move, new Change(), moved, refused);
    }

    /** Returns a message that was locked, but neither delivered nor taken, to its place. */
    void giveBack(Entry entry) {
        unlock(entry);
        dispatcher.putBack(entry, 0);
    }

    /** Lets later messages pass one that cannot be read or moved for now. */
    void setAside(Entry entry) {
        entry.queue.outage.released(entry);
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

    private void fail(Entry entry, long nowMs) {
        Queue queue = entry.queue;
        boolean counts = queue.outage.failed(entry, nowMs);
        if (counts) {
            entry.strikes++;
        } else {
            Futures.forget(storage.noteAttempts(entry, entry.deliveries, entry.strikes));
        }
        if (counts && queue.settings.exhausts(entry, entry.strikes) && queue.lossOf(entry, nowMs) == null) {
            // After the rest of the unit is back, so that no reader is given a later message of it first.
            engine.guard.atEnd(() -> Futures.forget(deadLetter(entry)));
        } else {
            long delayMs = queue.settings.delayAfter(entry.deliveries);
            dispatcher.putBack(entry, delayMs == 0 && counts ? 0 : nowMs + delayMs);
        }
    }

    private static void countReceipt(Entry entry) {
        entry.queue.received++;
        entry.queue.outage.succeeded();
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
