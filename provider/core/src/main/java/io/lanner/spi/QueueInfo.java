package io.lanner.spi;

import java.util.Map;

/**
 * A queue's state. The three totals count from the start of the queue manager.
 *
 * @param messages how many it holds, with those being delivered or waiting for a retry
 * @param outage whether it has slowed down because every delivery fails
 */
public record QueueInfo(
        String name,
        Map<String, String> properties,
        long messages,
        long bytes,
        int readers,
        boolean outage,
        long received,
        long expired,
        long deadLettered) {}
