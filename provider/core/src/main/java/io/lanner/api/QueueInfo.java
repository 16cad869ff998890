package io.lanner.api;

import java.time.Instant;
import java.util.List;

/**
 * A queue as it was when it was asked about.
 *
 * @param name the shortest name that finds it
 * @param formatName its {@code PRIVATE=}, {@code PUBLIC=} or {@code MACHINE=} name
 * @param properties all of them, with the defaults filled in
 * @param modified when its properties last changed
 * @param messages how many it holds, with those being delivered, delayed or waiting for a retry
 * @param bytes what counts toward its quota: those, its subqueues' messages, and sends that are not yet committed
 * @param subqueues the names of those that hold messages or are open
 * @param outage whether it has slowed down because every delivery fails
 */
public record QueueInfo(
        String name,
        String formatName,
        QueueProperties properties,
        Instant created,
        Instant modified,
        long messages,
        long bytes,
        long journalMessages,
        long journalBytes,
        List<String> subqueues,
        int readers,
        boolean outage,
        Departures departures) {

    /** How messages have left the queue since the queue manager started. */
    public record Departures(long received, long expired, long purged, long deadLettered) {}
}
