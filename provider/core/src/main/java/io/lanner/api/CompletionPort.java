package io.lanner.api;

import java.time.Duration;
import java.util.Optional;

/**
 * Collects the completions of reads from any number of queues, for any number of threads to take. A message is
 * received only as its completion is taken, so none is lost with the port. Thread-safe.
 */
public interface CompletionPort extends AutoCloseable {
    /** Waits for the next completion. The result is empty once the port is closed. */
    Optional<Completion> take() throws InterruptedException;

    /** Waits a while for the next completion. */
    Optional<Completion> poll(Duration timeout) throws InterruptedException;

    /** Cancels its reads, and wakes the threads that wait. */
    @Override
    void close();
}
