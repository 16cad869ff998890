package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.transfer.TransferBatch;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Settles a flight by the next hop's answer, in one unit of work. Each message is taken, refused, or put off. */
final class Landing {
    private static final Logger LOG = System.getLogger(Landing.class.getName());

    private final Engine engine;
    private final Flight flight;
    private final Unit unit = new Unit();
    private final List<Entry> taken = new ArrayList<>();
    private final List<Entry> refused = new ArrayList<>();
    private final List<Entry> putOff = new ArrayList<>();

    /** The first reason for each destination. */
    private final Map<Outgoing, String> whyPutOff = new HashMap<>();

    private final Map<Queue, String> whyRefused = new HashMap<>();

    Landing(Engine engine, Flight flight, List<TransferBatch.Rejection> rejections) {
        this.engine = engine;
        this.flight = flight;
        Map<Integer, TransferBatch.Rejection> byIndex = new HashMap<>();
        rejections.forEach(rejection -> byIndex.put(rejection.index(), rejection));
        flight.entries().forEach((index, entry) -> sort(entry, byIndex.get(index)));
    }

    CompletableFuture<Void> commit(Runnable stored, Runnable failed) {
        Change change = flight.recordId() == 0 ? new Change() : new Change().delete(Records.key(flight.recordId()));
        return engine.ledger.commit(unit, change, stored, failed);
    }

    /** Makes the outcome visible, and returns the destinations that were put off. */
    Set<Outgoing> apply() {
        for (Entry entry : taken) {
            entry.queue.received++;
            outgoingOf(entry).rests.reset();
        }
        refused.forEach(entry -> entry.queue.deadLettered++);
        unit.discards.forEach(entry -> outgoingOf(entry).putOff = "");
        whyPutOff.forEach((outgoing, reason) -> outgoing.putOff = reason);
        whyRefused.forEach((queue, reason) -> engine.forwarder.warnOfRefusal(queue, reason));
        putOff.forEach(this::giveBack);
        flight.entries().values().forEach(entry -> outgoingOf(entry).damaged.clear());
        engine.ledger.apply(unit);
        return whyPutOff.keySet();
    }

    void withdraw() {
        unit.sends.forEach(engine.ledger::withdraw);
    }

    /** A damaged message would be put off for ever, and all that is behind it too. */
    private void giveBack(Entry entry) {
        engine.ledger.giveBack(entry);
        DamagedRecordException damage = outgoingOf(entry).damaged.get(entry.place());
        if (damage != null) {
            engine.ledger.setAsideIfWaiting(entry, damage);
        }
    }

    private void sort(Entry entry, TransferBatch.@Nullable Rejection rejection) {
        if (rejection == null) {
            taken.add(entry);
            unit.discards.add(entry);
            engine.notices.handedOn(entry, unit);
            return;
        }
        String reason = "Peer " + flight.peer() + " did not take it. " + rejection.reason();
        MessageClass messageClass = rejection.messageClass();
        if (messageClass == null || !refuse(entry, messageClass, reason)) {
            putOff.add(entry);
            whyPutOff.putIfAbsent(outgoingOf(entry), reason);
        }
    }

    /** A message that cannot be read for its dead letter stays where it is. */
    private boolean refuse(Entry entry, MessageClass messageClass, String reason) {
        try {
            engine.notices.undeliverable(entry, messageClass, reason, unit);
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "Cannot dead-letter a message to " + entry.queue.address + ". " + unreadable.getMessage());
            return false;
        }
        refused.add(entry);
        unit.discards.add(entry);
        whyRefused.putIfAbsent(entry.queue, reason);
        return true;
    }

    private static Outgoing outgoingOf(Entry entry) {
        return requireNonNull(entry.queue.outgoing);
    }
}
