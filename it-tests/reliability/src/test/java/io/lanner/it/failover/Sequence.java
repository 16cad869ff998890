package io.lanner.it.failover;

import java.util.Locale;

/** A stream of numbered messages, with one sender, one receiver and a queue of its own. */
enum Sequence {
    /** Sent one by one, some of them larger than an entry, and received in transactions. */
    PLAIN,
    /** The same, by a sender whose timeout is shorter than a failover. */
    IMPATIENT,
    /** Sent and received in transactions. */
    TRANSACTED,
    /** Sent in transactions, moved to another queue under XA, and received from that. */
    XA,
    /** Received with automatic acknowledgment, which may repeat a message if it says so. */
    AUTOMATIC,
    /** Received only after the last fault, so every copy of a store has to carry it. */
    KEPT;

    String queue() {
        return name().toLowerCase(Locale.ROOT);
    }
}
