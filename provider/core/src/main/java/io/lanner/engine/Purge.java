package io.lanner.engine;

/** A queue's last purge, for as long as its record is needed: until every message that it has marked is gone. */
final class Purge {
    /** That of its record. It marks the messages with lower ones. */
    final long id;

    /** How many of those are in the queue. One that is being delivered stays until that ends. */
    private long marked;

    private boolean confirmed;

    Purge(long id, long messages) {
        this.id = id;
        this.marked = messages;
    }

    /** Hears that the log has its record. */
    void confirmed() {
        confirmed = true;
    }

    /** A message that was committed just before it can arrive afterwards. */
    void arrived(Entry entry) {
        marked += entry.id < id ? 1 : 0;
    }

    void left(Entry entry) {
        marked -= entry.id < id ? 1 : 0;
    }

    boolean isOver() {
        return confirmed && marked == 0;
    }
}
