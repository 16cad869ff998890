package io.lanner.engine.queue;

/** A queue's last purge, for as long as its record is needed: until every message that it has marked is gone. */
public final class Purge {
    /** It marks the messages with lower ids. */
    private final long recordId;

    /** How many of those are in the queue. One that is being delivered stays until that ends. */
    private long marked;

    private boolean confirmed;

    Purge(long recordId, long messages) {
        this.recordId = recordId;
        this.marked = messages;
    }

    long recordId() {
        return recordId;
    }

    /** Hears that the log has its record. */
    void confirm() {
        confirmed = true;
    }

    /** A message that was committed just before it can arrive afterwards. */
    void arrived(long id) {
        marked += id < recordId ? 1 : 0;
    }

    void left(long id) {
        marked -= id < recordId ? 1 : 0;
    }

    boolean isOver() {
        return confirmed && marked == 0;
    }
}
