package io.lanner.spi;

import io.lanner.api.Access;
import io.lanner.api.Share;

/**
 * What a reader reads. On a topic, opening it subscribes.
 *
 * @param selector empty for every message
 * @param subscription the subscription's name, if its kind has one
 * @param noLocal whether a subscription leaves out what its own client publishes
 * @param session readers of one port with the same number are one consumer as far as message groups go
 */
public record ReaderSpec(
        Address source,
        String selector,
        Kind kind,
        String subscription,
        boolean noLocal,
        long session,
        Access access,
        Share share) {
    /** How a queue is read, or a subscription held. */
    public enum Kind {
        /** A subscription is held by this one reader, and ends with it. */
        PLAIN,
        /**
         * As {@link #PLAIN}, but on a transactional queue such readers take turns, to keep its order. A turn begins once
         * no message is in a unit of work, and lasts until the reader claims again, gives its message back or closes.
         */
        ORDERED,
        /** By any number, and it ends with the last. */
        SHARED,
        /** By one at a time, and it lasts until it is unsubscribed. */
        DURABLE,
        SHARED_DURABLE;

        public boolean isDurable() {
            return this == DURABLE || this == SHARED_DURABLE;
        }

        public boolean isNamed() {
            return this == SHARED || isDurable();
        }
    }

    /** Describes a consumer of Jakarta Messaging's. */
    public ReaderSpec(Address source, String selector, Kind kind, String subscription, boolean noLocal, long session) {
        this(source, selector, kind, subscription, noLocal, session, Access.RECEIVE, Share.DENY_NONE);
    }
}
