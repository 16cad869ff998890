package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.Received;
import java.util.Comparator;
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

    static final int FIRST_IN_TRANSACTION = 16;
    static final int LAST_IN_TRANSACTION = 32;

    /** It is being moved here, and its original still counts toward the quota that both share. */
    static final int MOVING = 64;

    /** The log has attempts for it though it counts none, as it was read ahead. It is on its way out. */
    static final int ATTEMPTS_NOTED = 128;

    /** What its sender asked for lies above the other flags. */
    static final int REQUESTS_SHIFT = 8;

    /** Above that lies how many links it has crossed. */
    private static final int HOPS_SHIFT = 16;

    private static final int HOPS_MASK = 0xFF;

    /** It came by SRMP, whose one time limit may have been meant for its way only. */
    static final int POSTED = 1 << 24;

    static final Comparator<Entry> SOONEST_FIRST =
            Comparator.<Entry>comparingLong(entry -> entry.wakeMs).thenComparingLong(Entry::place);

    private static final int ID_BITS = 56;

    final Queue queue;
    final int priority;
    final int size;
    int flags;

    /** 0 for never. It and {@link #dueMs} go by the wall clock until {@link #startTimers}, and then by the steady one. */
    long expiration;

    /** A hash of its message group, or 0. Two groups that collide are merely kept in order together. */
    long group;

    /** Whether it counts as unsettled in its group. */
    boolean holdsGroup;

    /** That of the reader that has taken it, if one has. */
    @Nullable
    Filter takenBy;

    /** Whether it comes of another message's arrival or departure, as a notice or a move does, and so is no new load on the disk. */
    boolean isDerived;

    /** Given at commit. */
    long id;

    /** The record that holds the message, or 0 if the entry's own record does. */
    long bodyId;

    /** Null once the log holds it. */
    @Nullable
    Content content;

    int deliveries;

    /** Its failed deliveries. In a store of format 1, some are left out. */
    int strikes;

    /** When its delivery delay ends, or 0. A backlog does not keep this. */
    long dueMs;

    /** When it leaves the {@link Schedule} that it is in. */
    long wakeMs;

    /** When it became a dead letter or a journal's copy. A backlog does not keep this. */
    long keptMs;

    /** What its timers were shifted by, which its record leaves out. */
    private long leadMs;

    Entry(Queue queue, int priority, int flags, int size) {
        this.queue = queue;
        this.priority = priority;
        this.flags = flags;
        this.size = size;
    }

    /** Makes an entry that expires, waits, is grouped and has notices made as the message's sender asked. */
    static Entry asSent(Queue queue, Envelope message, int flags) {

        Entry entry = of(queue, message, flags | message.requests() << REQUESTS_SHIFT);
        if (queue.outgoing != null) {
            // Its delay and its group apply where it arrives, except that SRMP carries no delay.
            entry.expiration = message.arrivalDeadline();
            entry.dueMs = queue.srmpLink() == null ? 0 : message.delayedUntil();
            return entry;
        }
        entry.expiration = message.expiration();
        entry.dueMs = message.delayedUntil();
        entry.group = message.group();
        return entry;
    }

    /** Makes the entry of a message that is on its way to a queue. */
    static Entry of(Queue queue, Envelope message, int flags) {
        boolean stored = queue.stored && (flags & RECOVERABLE) != 0;
        int priority = queue.keepsOrder() ? 0 : message.priority();
        if (queue.outgoing != null && (flags & TRANSACTIONAL) != 0) {
            priority = Outgoing.TRANSACTIONAL_PRIORITY;
        }
        return new Entry(queue, priority, stored ? flags | STORED : flags & ~STORED, (int) message.size());
    }

    /** Returns the flags of a message that comes from a link or an export. */
    static int flags(boolean recoverable, boolean transactional, boolean first, boolean last, int hops) {
        return (recoverable ? RECOVERABLE : 0)
                | (transactional ? TRANSACTIONAL : 0)
                | (first ? FIRST_IN_TRANSACTION : 0)
                | (last ? LAST_IN_TRANSACTION : 0)
                | hops << HOPS_SHIFT;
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

    /** Takes its timers from the wall clock to the steady one, which is this far ahead. */
    void startTimers(long steadyLeadMs) {
        leadMs = steadyLeadMs;
        expiration = Envelope.shift(expiration, leadMs);
        dueMs = Envelope.shift(dueMs, leadMs);
    }

    /** Takes over the timers of the entry that it is moved from, as its message's own may be from before a step of the clock. */
    void continueTimersOf(Entry original, long steadyLeadMs) {
        expiration = Envelope.shift(original.expiration, -steadyLeadMs);
        dueMs = Envelope.shift(original.dueMs, -steadyLeadMs);
    }

    /** Returns what {@link #startTimers} was given. A backlog does not keep this. */
    long leadMs() {
        return leadMs;
    }

    /** Returns one of its timers as the wall clock had it when it was sent. */
    long asStored(long timerMs) {
        return Envelope.shift(timerMs, -leadMs);
    }

    /** Returns its position in the queue: by priority, then by id, as in MSMQ's lookup ids. */
    long place() {
        return firstPlace(priority) | id;
    }

    /** Returns the id of the record that holds its message. */
    long contentId() {
        return bodyId != 0 ? bodyId : id;
    }

    Received toReceived(Content message) {
        return new Received(
                message.message,
                delivery(),
                place(),
                deliveries + 1,
                is(FIRST_IN_TRANSACTION),
                is(LAST_IN_TRANSACTION),
                message.deadLetter);
    }

    Delivery delivery() {
        return is(RECOVERABLE) ? Delivery.RECOVERABLE : Delivery.EXPRESS;
    }

    /** Tells whether it is a dead letter or a journal's copy, for which its sender's timers and requests no longer hold. */
    boolean isCopy() {
        return is(DEAD) || queue.isReadOnly();
    }

    /** Returns the selector of the consumer that has taken it. */
    String selector() {
        return takenBy == null ? "" : takenBy.selector.text();
    }

    /** Tells whether a transaction's application sent it, so that it is no acknowledgment, journal copy or move. */
    boolean isTransactionsOwn() {
        return is(TRANSACTIONAL) && !is(MOVING) && !queue.isReadOnly();
    }

    int hops() {
        return (flags >>> HOPS_SHIFT) & HOPS_MASK;
    }

    boolean is(int flag) {
        return (flags & flag) != 0;
    }

    /** Tells whether its sender asked for any of these. */
    boolean asks(int requests) {
        return is(requests << REQUESTS_SHIFT);
    }

    boolean hasAttempts() {
        return deliveries > 0 || is(ATTEMPTS_NOTED);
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
