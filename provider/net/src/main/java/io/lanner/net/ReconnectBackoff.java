package io.lanner.net;

import io.lanner.support.Backoff;
import java.util.concurrent.ThreadLocalRandom;

/** How long a link waits between attempts. Its link's loop owns it. */
final class ReconnectBackoff {
    private static final long FIRST_MS = 20;
    private static final long MAX_MS = 2000;

    /** Each wrong password costs the manager a hash. */
    private static final long AFTER_REFUSAL_MS = 10_000;

    private final Backoff pauses = new Backoff(FIRST_MS, MAX_MS);

    void reset() {
        pauses.reset();
    }

    /** Returns the wait after a failure. It varies, so that a restarted manager's clients do not all come at once. */
    long nextMs(boolean refused) {
        long ms = refused ? AFTER_REFUSAL_MS : pauses.nextMs();
        return ThreadLocalRandom.current().nextLong(ms / 2, ms + 1);
    }
}
