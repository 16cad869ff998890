package io.lanner.engine;

import io.lanner.engine.NetworkRecords.StoredFlight;
import io.lanner.engine.NetworkRecords.StoredParcel;
import io.lanner.spi.export.Item;
import io.lanner.spi.message.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Matches an export's flights with their messages, and says what damage may do to transfers. */
final class ExportedFlights {
    private final List<StoredFlight> flights = new ArrayList<>();

    /** The messages in transit that have not turned up yet, by id. */
    private final Map<Long, Item.InTransit> awaited = new HashMap<>();

    /** How many messages each outgoing queue has. */
    private final Map<Address, Long> outgoing = new LinkedHashMap<>();

    /** A link, like a queue, has one flight at a time. So an earlier one has been answered, and is back only through damage. */
    void add(StoredFlight flight) {
        Set<Long> queueIds =
                flight.parcels().stream().map(StoredParcel::queueId).collect(Collectors.toSet());
        flights.removeIf(earlier -> earlier.stream().equals(flight.stream())
                || earlier.parcels().stream().anyMatch(parcel -> queueIds.contains(parcel.queueId())));
        flights.add(flight);
    }

    /** Returns the flights, once all have been added, and begins to wait for their messages. */
    List<Item> declare() {
        List<Item> items = new ArrayList<>();
        for (StoredFlight flight : flights) {
            List<StoredParcel> parcels = flight.parcels();
            items.add(new Item.Flight(
                    flight.recordId(), flight.peer(), flight.stream(), flight.number(), parcels.size()));
            parcels.forEach(parcel ->
                    awaited.put(Entry.idOf(parcel.place()), new Item.InTransit(flight.stream(), parcel.index())));
        }
        return items;
    }

    /** Takes a message that is being exported, and returns its part in a flight if it has one. */
    Item.@Nullable InTransit match(Entry entry) {
        if (entry.queue.outgoing == null) {
            return null;
        }
        outgoing.merge(entry.queue.address, 1L, Long::sum);
        return awaited.remove(entry.id);
    }

    /** Describes the flights that lack messages, once all of those have been matched. */
    List<String> losses() {
        List<String> losses = new ArrayList<>();
        for (StoredFlight flight : flights) {
            long missing = flight.parcels().stream()
                    .filter(parcel -> awaited.containsKey(Entry.idOf(parcel.place())))
                    .count();
            if (missing > 0) {
                losses.add("A transfer to peer " + flight.peer() + " lacks " + missing + " of its "
                        + flight.parcels().size()
                        + " messages, which may or may not have arrived. If that peer is reached by SRMP, the other"
                        + " transactional ones may arrive twice.");
            }
        }
        return losses;
    }

    /** What a lost record was cannot always be told, and the peer's side cannot be seen, so these follow any damage. */
    List<String> risksOfDamage() {
        List<String> risks = new ArrayList<>();
        outgoing.forEach((queue, messages) -> risks.add(messages + " messages for '" + queue
                + "' may arrive there twice, if the damage held the record that they had been sent. To check them"
                + " first, run 'outgoing pause' on the salvaged store before you start it."));
        risks.add("A message from a peer, a Windows machine or a remote client may arrive twice, if the damage held the"
                + " record that it had been taken and its sender still waits for the answer. If it held the place of"
                + " an SRMP stream, the rest of that stream is ignored, and stays in its sender's outgoing queue.");
        return risks;
    }
}
