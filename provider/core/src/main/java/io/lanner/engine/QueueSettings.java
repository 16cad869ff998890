package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Numbers;
import java.util.Map;
import java.util.TreeMap;

/**
 * A queue's properties.
 *
 * @param retryDelayMs the wait before a message's second retry; later ones double it
 * @param maxDeliveries how many failed deliveries dead-letter a message; 0 for never
 */
public record QueueSettings(long retryDelayMs, int maxDeliveries) {
    public static final QueueSettings DEFAULT = new QueueSettings(250, 10);

    static final QueueSettings DEAD_LETTERS = new QueueSettings(DEFAULT.retryDelayMs, 0);
    static final long MAX_RETRY_DELAY_MS = 30_000;

    private static final String RETRY_DELAY = "retryDelay";
    private static final String MAX_DELIVERIES = "maxDeliveries";

    /** Returns these settings with some changed. An unknown name or a bad value is refused. */
    public QueueSettings with(Map<String, String> properties) {
        long retryDelay = retryDelayMs;
        int deliveries = maxDeliveries;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String name = property.getKey();
            if (name.equalsIgnoreCase(RETRY_DELAY)) {
                retryDelay = Numbers.parse(name, property.getValue(), 0, Integer.MAX_VALUE);
            } else if (name.equalsIgnoreCase(MAX_DELIVERIES)) {
                deliveries = (int) Numbers.parse(name, property.getValue(), 0, Integer.MAX_VALUE);
            } else {
                throw new MessageQueueException(
                        ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                        "'" + name + "' is not a queue property. Use one of " + asMap().keySet() + ".");
            }
        }
        return new QueueSettings(retryDelay, deliveries);
    }

    Map<String, String> asMap() {
        return new TreeMap<>(
                Map.of(RETRY_DELAY, Long.toString(retryDelayMs), MAX_DELIVERIES, Integer.toString(maxDeliveries)));
    }

    /** Returns how long a message waits after this many deliveries have failed. */
    long delayAfter(int deliveries) {
        if (deliveries <= 1) {
            return 0;
        }
        int doublings = Math.min(deliveries - 2, Integer.SIZE - 1);
        return Math.min(retryDelayMs << doublings, Math.max(retryDelayMs, MAX_RETRY_DELAY_MS));
    }

    boolean isExhaustedBy(int strikes) {
        return maxDeliveries > 0 && strikes >= maxDeliveries;
    }
}
