package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageQueueException;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.TransferBatch;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns a flight into a shipment. It is made under the guard, and reads the bodies outside it. */
final class Packing {
    private static final Logger LOG = System.getLogger(Packing.class.getName());

    private record Packed(
            int index, Entry entry, @Nullable Content inMemory, String destination, int basePriority, long stepMs) {}

    private final Storage storage;
    private final Guard guard;
    private final Flight flight;
    private final long maxMessageBytes;
    private final List<Packed> messages = new ArrayList<>();

    /** Takes what gives the name of an outgoing queue's destination at the next hop. */
    Packing(Engine engine, Flight flight, Function<Queue, String> spelling, long maxMessageBytes) {
        this.storage = engine.storage;
        this.guard = engine.guard;
        this.flight = flight;
        this.maxMessageBytes = maxMessageBytes;
        Map<Queue, String> destinations = new HashMap<>();
        flight.entries()
                .forEach((index, entry) -> messages.add(new Packed(
                        index,
                        entry,
                        storage.inMemory(entry),
                        destinations.computeIfAbsent(entry.queue, spelling),
                        requireNonNull(entry.queue.outgoing).basePriority,
                        stepMs(engine, entry))));
    }

    /** Returns how far the wall clock has been set forward since an outgoing message was admitted. Needs the guard. */
    static long stepMs(Engine engine, Entry entry) {
        return engine.storage.outgoingLeads.of(entry) - engine.guard.steadyLeadMs();
    }

    /** Gives the messages their times as the wall clock has them now, which may have been set while they waited. */
    TransferBatch pack() {
        return pack(Packed::stepMs);
    }

    /** Leaves their times alone, for a caller that applies {@link #stepMs} as it sends each. */
    TransferBatch packAsAdmitted() {
        return pack(packed -> 0);
    }

    private TransferBatch pack(ToLongFunction<Packed> stepMs) {
        return new TransferBatch(
                flight.stream(),
                flight.number(),
                messages.stream()
                        .map(packed -> parcel(packed, stepMs.applyAsLong(packed)))
                        .toList());
    }

    private TransferBatch.Transfer parcel(Packed packed, long stepMs) {
        Entry entry = packed.entry();
        Optional<Envelope> loaded = load(packed);
        return new TransferBatch.Transfer(
                packed.index(),
                packed.destination(),
                loaded.filter(message -> message.largerPart() <= maxMessageBytes)
                        .map(message -> message.shifted(stepMs))
                        .orElse(null),
                loaded.isPresent() ? entry.size : 0,
                entry.delivery(),
                entry.is(Entry.TRANSACTIONAL),
                entry.is(Entry.FIRST_IN_TRANSACTION),
                entry.is(Entry.LAST_IN_TRANSACTION),
                entry.hops(),
                packed.basePriority());
    }

    private Optional<Envelope> load(Packed packed) {
        try {
            Content content = packed.inMemory();
            return Optional.of((content != null ? content : storage.read(packed.entry())).message);
        } catch (DamagedRecordException damage) {
            Entry entry = packed.entry();
            guard.run(() -> requireNonNull(entry.queue.outgoing).damaged.put(entry.place(), damage));
            return Optional.empty();
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "Cannot forward a message to " + packed.entry().queue.address + ". " + unreadable.getMessage());
            return Optional.empty();
        }
    }
}
