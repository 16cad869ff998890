package io.lanner.api;

/** How a message is kept until it is received. */
public enum Delivery {
    /** In memory only: lost when the queue manager stops. */
    EXPRESS,
    /** On disk before the send returns. Every message sent in a transaction is recoverable. */
    RECOVERABLE
}
