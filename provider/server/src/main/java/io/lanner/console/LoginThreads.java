package io.lanner.console;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.lanner.spi.session.Credentials;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/**
 * Bounds the requests that wait for a password's check. The console has one more thread for each while it waits, so they take
 * none from other requests. Its monitor guards it.
 */
final class LoginThreads {
    /** It leaves some of the server's 200 connections to other requests. */
    static final int MAX_WAITING = 160;

    /** The rest are kept for passwords that were right the last time. */
    static final int MAX_UNKNOWN = 128;

    static final int MAX_UNKNOWN_AT_ONE_ADDRESS = 100;

    private static final int MAX_REMEMBERED = 256;

    private final ThreadPoolExecutor workers;
    private final Map<String, Integer> waitingAt = new HashMap<>();

    /** Oldest first. It says only who may wait: the queue manager still checks each of them. */
    private final Set<Credentials> lastRight = new LinkedHashSet<>();

    private int waiting;

    LoginThreads(ThreadPoolExecutor workers) {
        this.workers = workers;
    }

    /** Runs a check on the caller's thread, which is one of the workers, or refuses to. A check that fails throws. */
    <T> T run(Credentials credentials, String address, Supplier<T> check) {
        enter(credentials, address);
        boolean right = false;
        try {
            T result = check.get();
            right = true;
            return result;
        } finally {
            leave(credentials, address, right);
        }
    }

    private synchronized void enter(Credentials credentials, String address) {
        boolean hasRoom = lastRight.contains(credentials)
                ? waiting < MAX_WAITING
                : waiting < MAX_UNKNOWN && waitingAt.getOrDefault(address, 0) < MAX_UNKNOWN_AT_ONE_ADDRESS;
        if (!hasRoom) {
            throw new Refusal(HTTP_UNAVAILABLE, "Too many are logging in at once. Try again.");
        }
        workers.setMaximumPoolSize(workers.getMaximumPoolSize() + 1);
        workers.setCorePoolSize(workers.getMaximumPoolSize());
        waiting++;
        waitingAt.merge(address, 1, Integer::sum);
    }

    private synchronized void leave(Credentials credentials, String address, boolean right) {
        waiting--;
        waitingAt.computeIfPresent(address, (same, count) -> count == 1 ? null : count - 1);
        workers.setCorePoolSize(workers.getCorePoolSize() - 1);
        workers.setMaximumPoolSize(workers.getCorePoolSize());
        lastRight.remove(credentials);
        if (right) {
            lastRight.add(credentials);
        }
        if (lastRight.size() > MAX_REMEMBERED) {
            lastRight.remove(lastRight.iterator().next());
        }
    }
}
