package io.lanner.spi;

/**
 * What a reader reads. On a topic, opening it subscribes.
 *
 * @param selector empty for every message
 * @param subscription the subscription's name; empty if it is {@link Kind#PLAIN}
 * @param noLocal whether a subscription leaves out what its own client publishes
 * @param session readers of one port with the same number are one consumer as far as message groups go
 */
public record ReaderSpec(
        Address source, String selector, Kind kind, String subscription, boolean noLocal, long session) {
    /** How a subscription is held. A queue's reader is plain. */
    public enum Kind {
        /** By one reader, and it ends with that. */
        PLAIN,
        /** By any number, and it ends with the last. */
        SHARED,
        /** By one at a time, and it lasts until it is unsubscribed. */
        DURABLE,
        SHARED_DURABLE;

        public boolean isDurable() {
            return this == DURABLE || this == SHARED_DURABLE;
        }
    }

    public static ReaderSpec plain(Address source, String selector, long session) {
        return new ReaderSpec(source, selector, Kind.PLAIN, "", false, session);
    }
}
