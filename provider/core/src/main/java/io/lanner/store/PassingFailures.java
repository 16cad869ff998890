package io.lanner.store;

import io.lanner.store.file.FileUnavailableException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The rule by which the store's threads try again: a lack of memory or of access to a file passes, and any other failure stops the store. */
final class PassingFailures {
    /** How long a store that is being closed goes on trying. Then it ends as if it had been killed, which loses nothing that it confirmed. */
    static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

    /** An attempt can cost a full collection, or the zeroing of a segment. */
    static final Duration RETRY_DELAY = Duration.ofMillis(100);

    /** Naming them here loads them while that is possible. */
    private static final Class<?>[] TYPES = {OutOfMemoryError.class, FileUnavailableException.class};

    private PassingFailures() {}

    /** It allocates nothing. Libraries wrap what they catch, so the causes count too. */
    static boolean includes(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            for (Class<?> type : TYPES) {
                if (type.isInstance(cause)) {
                    return true;
                }
            }
        }
        return false;
    }

    static void pause() {
        LockSupport.parkNanos(RETRY_DELAY.toNanos());
    }

    /** Loads what the other methods use, which could not be done once they are needed. */
    static void load() {
        includes(new FileUnavailableException(new OutOfMemoryError()));
        LockSupport.parkNanos(0);
    }
}
