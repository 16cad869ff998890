package io.lanner.engine;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How far the steady clock was ahead of the wall clock when each outgoing message was admitted. That changes only when
 * someone sets the clock, so it is kept for runs of ids, and a backlog's rows need not hold it.
 */
final class OutgoingLeads {
    private final NavigableMap<Long, Long> byFirstId = new TreeMap<>();

    /** Takes an entry that has just been given its id. */
    void add(Entry entry) {
        if (entry.queue.outgoing != null && entry.leadMs() != of(entry)) {
            byFirstId.put(entry.id, entry.leadMs());
        }
    }

    /** One that was stored before the start goes by the wall clock as it was at the start. */
    long of(Entry entry) {
        Map.Entry<Long, Long> run = byFirstId.floorEntry(entry.id);
        return run == null ? 0 : run.getValue();
    }
}
