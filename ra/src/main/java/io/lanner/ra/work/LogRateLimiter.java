package io.lanner.ra.work;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Lets a cause be logged once, and again every hour that it lasts. Thread-safe. */
final class LogRateLimiter {
    private static final Duration INTERVAL = Duration.ofHours(1);

    private final Map<String, Long> loggedNs = new HashMap<>();

    synchronized boolean isDue(String cause) {
        long nowNs = System.nanoTime();
        loggedNs.values().removeIf(thenNs -> nowNs - thenNs > INTERVAL.toNanos());
        return loggedNs.putIfAbsent(cause, nowNs) == null;
    }

    synchronized void forget(String cause) {
        loggedNs.remove(cause);
    }
}
