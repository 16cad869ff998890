package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.spi.Headers;
import io.lanner.spi.Received;
import org.jspecify.annotations.Nullable;

/**
 * A message in a queue. One that is merely waiting there is a row of the {@link Backlog}; it is an object only while
 * it is being sent, is claimed or delivered, or rests before a retry.
 */
final class Entry {
    /** The receiver sees it as recoverable. */
    static final int RECOVERABLE = 1;

    static final int TRANSACTIONAL = 2;

    /** It is in the log. A recoverable message is not if its queue would not survive a restart. */
    static final int STORED = 4;

    static final int DEAD = 8;

    private static final int ID_BITS = 56;

    final Queue queue;
    final int priority;
    final int flags;
    final int size;

    /** 0 for never. */
    long expiration;

    /** A hash of its message group, or 0. Two groups that collide are merely kept in order together. */
    long group;

    /** Whether it counts as unsettled in its group. */
    boolean holdsGroup;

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

    /** When its delivery delay or its rest ends; 0 if it has neither. */
    long dueMs;

    Entry(Queue queue, int priority, int flags, int size) {
        this.queue = queue;
        this.priority = priority;
        this.flags = flags;
        this.size = size;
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

    Received toReceived(Content message) {
        Delivery delivery = is(RECOVERABLE) ? Delivery.RECOVERABLE : Delivery.EXPRESS;
        return new Received(message.message, delivery, place(), deliveries + 1, message.deadLetter);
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
