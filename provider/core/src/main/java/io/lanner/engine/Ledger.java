package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.DeadLetter;
import io.lanner.spi.Envelope;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Settles units of work. Every send, receipt, retry and dead letter goes through here. */
final class Ledger {
    private static final Logger LOG = System.getLogger(Ledger.class.getName());

    private final Guard guard;
    private final Memory memory;
    private final Storage storage;
    private final Dispatcher dispatcher;
    private final Catalog catalog;

    Ledger(Guard guard, Memory memory, Storage storage, Dispatcher dispatcher, Catalog catalog) {
        this.guard = guard;
        this.memory = memory;
        this.storage = storage;
        this.dispatcher = dispatcher;
        this.catalog = catalog;
    }

    /** Adds a message for some queues to a unit, or refuses it for all and leaves the unit as it was. */
    void send(Unit unit, List<Queue> queues, Envelope message, Delivery delivery, boolean transactional) {
        int flags =
                (transactional ? Entry.TRANSACTIONAL : 0) | (delivery == Delivery.RECOVERABLE ? Entry.RECOVERABLE : 0);
        List<Entry> entries = new ArrayList<>(queues.size());
        for (Queue queue : queues) {
            Entry entry = newEntry(queue, message, flags);
            entry.expiration = message.expiration();
            entry.dueMs = message.delayedUntil();
            entry.group = message.group();
            memory.checkRoom(entry);
            entries.add(entry);
        }
        Content content = new Content(message, null);
        entries.forEach(entry -> memory.hold(entry, content));
        unit.sends.addAll(entries);
    }

    private static Entry newEntry(Queue queue, Envelope message, int flags) {
        boolean stored = queue.stored && (flags & Entry.RECOVERABLE) != 0;
        return new Entry(queue, message.priority(), stored ? flags | Entry.STORED : flags, (int) message.size());
    }

    /** Ties a claimed message to a unit and counts the attempt, so that even a crash does not lose the count. */
    CompletableFuture<Void> deliver(Unit unit, Entry entry) {
        entry.deliveries++;
        unit.removals.add(entry);
        // If this delivery kills the process, no rollback will add its strike.
        return storage.noteAttempts(entry, entry.queue.outage.isOn() ? entry.strikes : entry.strikes + 1);
    }

    /** Commits a unit, and rolls it back if the log refuses. */
    CompletableFuture<Void> commit(Unit unit) {
        return commit(unit, new Change(), () -> apply(unit), () -> rollback(unit));
    }

    /** Writes a unit together with other changes. Its messages get their order here. */
    CompletableFuture<Void> commit(Unit unit, Change change, Runnable stored, Runnable failed) {
        unit.sends.forEach(entry -> storage.place(entry, change));
        unit.removals.forEach(entry -> storage.remove(entry, change));
        return storage.write(change, stored, failed);
    }

    /** Removes received messages without waiting for a sync. */
    CompletableFuture<Void> acknowledge(List<Entry> entries) {
        CompletableFuture<Void> noted = Futures.done();
        for (Entry entry : entries) {
            CompletableFuture<Void> removal = storage.noteRemoval(entry);
            noted = Futures.both(noted, removal);
            receive(entry);
        }
        dispatch(entries);
        return noted;
    }

    /** Makes a unit's effect visible, once it is durable. */
    void apply(Unit unit) {
        unit.removals.forEach(this::receive);
        unit.removals.forEach(storage::forget);
        unit.sends.forEach(this::arrive);
        dispatch(unit.removals);
        dispatch(unit.sends);
    }

    void rollback(Unit unit) {
        long nowMs = guard.nowMs();
        unit.sends.forEach(storage::forget);
        unit.removals.forEach(entry -> fail(entry, nowMs));
        dispatch(unit.removals);
    }

    /** Moves a message that is out of deliveries to a dead-letter queue. If that fails, it is retried as before. */
    CompletableFuture<Void> deadLetter(Entry entry) {
        Queue queue = entry.queue;
        String reason = "Delivery failed " + entry.strikes + " times, and the queue's maxDeliveries is "
                + queue.settings.maxDeliveries() + ".";
        DeadLetter record = new DeadLetter(queue.address.name(), DeadLetter.RECEIVE_REJECTED, reason, entry.deliveries);
        Envelope message;
        try {
            message = storage.load(entry).message;
        } catch (MessageQueueException | OutOfMemoryError e) {
            LOG.log(Level.ERROR, "Cannot dead-letter a message from queue " + queue.address + ": " + e);
            setAside(entry);
            return Futures.done();
        }
        Queue target =
                catalog.get(entry.is(Entry.TRANSACTIONAL) ? Address.TRANSACTIONAL_DEAD_LETTERS : Address.DEAD_LETTERS);
        Entry dead = newEntry(target, message, entry.flags | Entry.DEAD);
        memory.hold(dead, new Content(message, record));

        Unit move = new Unit();
        move.removals.add(entry);
        move.sends.add(dead);
        Runnable moved = () -> {
            queue.deadLettered++;
            queue.countOut(entry);
            storage.forget(entry);
            arrive(dead);
            dispatcher.dispatch(queue);
            dispatcher.dispatch(target);
            guard.afterwards(() -> LOG.log(
                    Level.WARNING,
                    "Moved " + message.headers().id() + " from queue " + queue.address + " to " + target.address + ". "
                            + reason));
        };
        Runnable refused = () -> {
            storage.forget(dead);
            setAside(entry);
        };
        return commit(move, new Change(), moved, refused);
    }

    /** Lets later messages pass one that cannot be read or moved for now. */
    void setAside(Entry entry) {
        entry.queue.outage.released(entry);
        dispatcher.putBack(entry, guard.nowMs() + QueueSettings.MAX_RETRY_DELAY_MS);
        dispatcher.dispatch(entry.queue);
    }

    private void fail(Entry entry, long nowMs) {
        Queue queue = entry.queue;
        boolean counts = queue.outage.failed(entry, nowMs);
        if (counts) {
            entry.strikes++;
        } else {
            Futures.forget(storage.noteAttempts(entry, entry.strikes));
        }
        if (counts && queue.settings.isExhaustedBy(entry.strikes) && !queue.deleted && !entry.isExpired(nowMs)) {
            Futures.forget(deadLetter(entry));
        } else {
            long delayMs = queue.settings.delayAfter(entry.deliveries);
            dispatcher.putBack(entry, delayMs == 0 && counts ? 0 : nowMs + delayMs);
        }
    }

    private void arrive(Entry entry) {
        storage.settle(entry);
        dispatcher.arrive(entry);
    }

    private void receive(Entry entry) {
        entry.queue.received++;
        entry.queue.outage.succeeded();
        entry.queue.countOut(entry);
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
