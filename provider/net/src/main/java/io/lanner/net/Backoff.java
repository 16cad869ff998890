package io.lanner.net;

import java.util.concurrent.ThreadLocalRandom;

/** How long a link waits between attempts. Its link's loop owns it. */
final class Backoff {
    private static final long FIRST_MS = 20;
    private static final long MAX_MS = 2000;

    /** Each wrong password costs the manager a hash. */
    private static final long AFTER_REFUSAL_MS = 10_000;

    private long lastMs;

    void reset() {
        lastMs = 0;
    }

    /** Returns the wait after a failure. It varies, so that a restarted manager's clients do not all come at once. */
    long nextMs(boolean refused) {
        lastMs = Math.min(MAX_MS, Math.max(FIRST_MS, 2 * lastMs));
        long ms = refused ? AFTER_REFUSAL_MS : lastMs;
        return ThreadLocalRandom.current().nextLong(ms / 2, ms + 1);
    }
}
