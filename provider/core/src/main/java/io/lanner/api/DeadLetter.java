package io.lanner.api;

import java.time.Instant;
import java.util.Optional;

/**
 * How a message came to be in a dead-letter queue or an expiry queue.
 *
 * @param attempts how often it was delivered where it was
 * @param died when it was moved; empty only if a store of format 1 held it
 * @param error the last exception that its consumer threw, if Lanner saw one
 */
public record DeadLetter(
        Origin origin,
        MessageClass messageClass,
        String reason,
        int attempts,
        Optional<Instant> died,
        Optional<String> error) {
    /** What a message can be in. Names of different kinds can be the same. */
    public enum Kind {
        /** A queue, a subqueue, or the outgoing queue of a destination on another machine. */
        QUEUE,
        TEMPORARY_QUEUE,
        DURABLE_SUBSCRIPTION,
        NON_DURABLE_SUBSCRIPTION
    }

    /**
     * Where a message was, and where a replay takes it.
     *
     * @param name as the list of queues shows it
     * @param clientId a subscription's, which is an empty string if it has none
     */
    public record Origin(Kind kind, String name, Optional<String> clientId) {}

    /** Returns the name of where it was. */
    public String queue() {
        return origin.name();
    }
}
