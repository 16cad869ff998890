package io.lanner.api;

/** A transaction over one queue manager's queues. Closing it aborts it unless it has been committed. */
public interface InternalTransaction extends Transaction, AutoCloseable {
    /** Returns once its effect is on disk. */
    void commit();

    /** Drops its sends, and returns what it received to its own place. */
    void abort();

    @Override
    void close();
}
