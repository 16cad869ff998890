package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.Envelope;
import io.lanner.spi.Shipment;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a flight into a shipment. It is made under the guard, and reads the bodies outside it. */
final class Packing {
    private static final Logger LOG = System.getLogger(Packing.class.getName());

    private record Packed(int index, Entry entry, @Nullable Content inMemory, String destination, int basePriority) {}

    private final Storage storage;
    private final Flight flight;
    private final long maxMessageBytes;
    private final List<Packed> messages = new ArrayList<>();

    /** Takes what gives the name of an outgoing queue's destination at the next hop. */
    Packing(Storage storage, Flight flight, Function<Queue, String> spelling, long maxMessageBytes) {
        this.storage = storage;
        this.flight = flight;
        this.maxMessageBytes = maxMessageBytes;
        Map<Queue, String> destinations = new HashMap<>();
        flight.entries()
                .forEach((index, entry) -> messages.add(new Packed(
                        index,
                        entry,
                        storage.inMemory(entry),
                        destinations.computeIfAbsent(entry.queue, spelling),
                        requireNonNull(entry.queue.outgoing).basePriority)));
    }

    Shipment pack() {
        return new Shipment(
                flight.stream(),
                flight.number(),
                messages.stream().map(this::parcel).toList());
    }

    private Shipment.Parcel parcel(Packed packed) {
        Entry entry = packed.entry();
        return new Shipment.Parcel(
                packed.index(),
                packed.destination(),
                load(packed)
                        .filter(message -> message.largerPart() <= maxMessageBytes)
                        .orElse(null),
                entry.size,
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
        } catch (MessageQueueException unreadable) {
            LOG.log(
                    Level.ERROR,
                    "Cannot forward a message to " + packed.entry().queue.address + ". " + unreadable.getMessage());
            return Optional.empty();
        }
    }
}
