package io.lanner.engine;

import io.lanner.spi.DeadLetter;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue. One that is merely waiting there is a row of the {@link Backlog}; it is an object only while
 * it is being sent, is claimed or delivered, or rests before a retry.
 */
final class Entry {
    /** The receiver sees it as recoverable. */
    static final int RECOVERABLE = 1;

    static final int TRANSACTIONAL = 2;

    /** It is in the log. A recoverable message in a temporary queue is not, since the queue would not survive. */
    static final int STORED = 4;

    static final int DEAD = 8;

    private static final int ID_BITS = 56;

    /** What a reader is given. */
    record Content(Envelope message, @Nullable DeadLetter deadLetter) {}

    final Queue queue;
    final int priority;
    final int flags;
    final int size;

    /** 0 for never. */
    final long expiration;

    /** Given at commit. */
    long id;

    /** The record that holds the message, or 0 if the entry's own record does. */
    long bodyId;

    /** Null once the log holds it. */
    @Nullable
    Content content;

    int deliveries;

    /** The failed deliveries that count toward the queue's limit. */
    int strikes;

    /** When it stops resting. */
    long dueMs;

    Entry(Queue queue, int priority, int flags, int size, long expiration) {
        this.queue = queue;
        this.priority = priority;
        this.flags = flags;
        this.size = size;
        this.expiration = expiration;
    }

    /** Returns the lowest place that a message of this priority can have. */
    static long firstPlace(int priority) {
        return (long) (Headers.MAX_PRIORITY - priority) << ID_BITS;
    }

    static int priorityOf(long place) {
        return Headers.MAX_PRIORITY - (int) (place >>> ID_BITS);
    }

    static long idOf(long place) {
        return place & ((1L << ID_BITS) - 1);
    }

    /** Returns its position in the queue: by priority, then by id, as in MSMQ's lookup ids. */
    long place() {
        return firstPlace(priority) | id;
    }

    boolean is(int flag) {
        return (flags & flag) != 0;
    }

    boolean isExpired(long nowMs) {
        return expiration != 0 && expiration <= nowMs;
    }

    long attempts() {
        return attempts(deliveries, strikes);
    }

    static long attempts(int deliveries, int strikes) {
        return (long) deliveries << Integer.SIZE | strikes;
    }

    void setAttempts(long attempts) {
        deliveries = (int) (attempts >>> Integer.SIZE);
        strikes = (int) attempts;
    }
}
