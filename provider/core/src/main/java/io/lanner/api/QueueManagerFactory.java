package io.lanner.api;

/** Inside an application server, what {@code lanner/ConnectionFactory} also is. */
public interface QueueManagerFactory {
    /** Returns a handle whose calls join the caller's JTA transaction, and whose callbacks run on the container's threads. */
    QueueManager openQueueManager();
}
