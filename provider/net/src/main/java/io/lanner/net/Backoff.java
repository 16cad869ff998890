package io.lanner.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;

/** How long a link waits between attempts. Its link's loop owns it. */
final class Backoff {
    private static final long FIRST_MS = 20;
    private static final long MAX_MS = 2000;

    /** Each wrong password costs the manager a hash. */
    private static final long AFTER_REFUSAL_MS = 10_000;

    private long lastMs;
    private OptionalLong connectedNs = OptionalLong.empty();

    void connected() {
        connectedNs = OptionalLong.of(System.nanoTime());
    }

    /** Returns the wait after a failure. It varies, so that a restarted manager's clients do not all come at once. */
    long nextMs(boolean refused) {
        // Only a connection that lasted starts it afresh, or a manager that drops each one would be called in a loop.
        if (connectedNs.isPresent() && NANOSECONDS.toMillis(System.nanoTime() - connectedNs.getAsLong()) >= lastMs) {
            lastMs = 0;
        }
        connectedNs = OptionalLong.empty();
        lastMs = Math.min(MAX_MS, Math.max(FIRST_MS, 2 * lastMs));
        long ms = refused ? AFTER_REFUSAL_MS : lastMs;
        return ThreadLocalRandom.current().nextLong(ms / 2, ms + 1);
    }
}
