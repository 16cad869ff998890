package io.lanner.engine.outbound;

import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.record.BatchRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;

/**
 * The locked messages that a bridge has transmitted, or is about to. It is stored before they leave, and sent again unchanged until it
 * is answered, so the next hop can tell a repeat from a new one.
 *
 * @param recordId 0 if all its messages are express
 * @param entries by their indexes. A restart leaves only the recoverable ones.
 */
record InFlightBatch(long recordId, String peer, UUID stream, long number, SortedMap<Integer, QueueEntry> entries) {
    BatchRecord toRecord() {
        List<BatchRecord.InTransit> stored = new ArrayList<>(entries.size());
        entries.forEach((index, entry) -> {
            if (entry.isStored()) {
                stored.add(new BatchRecord.InTransit(index, entry.queue().id(), entry.place()));
            }
        });
        return new BatchRecord(peer, stream, number, stored);
    }
}
