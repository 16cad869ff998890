package io.lanner.engine.admission;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.record.EntryRecord;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that quotas limit. A message counts from its send until it is gone or its send is rolled back. */
public final class Quotas {
    private static final int KB = 1024;

    /** A queue this near its quota refuses all but small messages. */
    private static final double NEARLY_FULL = 0.95;

    /** The queue manager's own. */
    private long quotaKb = QueueProperties.UNLIMITED;

    private long chargedBytes;

    /** Set aside as send credit. */
    private long promisedBytes;

    public static boolean isNearlyFull(Queue queue) {
        long quotaKb = quotaOf(queue);
        return quotaKb != QueueProperties.UNLIMITED && chargeOf(queue) >= NEARLY_FULL * quotaKb * KB;
    }

    /**
     * Tells whether a message from another machine waits there while its queue is full, since refusing it would leave a hole in an
     * ordered stream. One that the empty queue could not hold is refused, and so is one whose sender asks to be told of a full
     * queue, as in MSMQ.
     */
    public static boolean waitsAtItsSender(QueueEntry entry) {
        return entry.isTransactional()
                && entry.size() <= quotaOf(entry.queue()) * KB
                && !entry.asks(MessageClass.NACK_Q_EXCEED_QUOTA.askedForBy().flag());
    }

    static @Nullable MessageQueueException queueRefusal(QueueEntry entry) {
        return refusal("It", quotaOf(entry.queue()), chargeOf(entry.queue()), promisedIn(entry.queue()), entry);
    }

    public long quotaKb() {
        return quotaKb;
    }

    public void setQuotaKb(long kb) {
        quotaKb = kb;
    }

    public long chargedBytes() {
        return chargedBytes;
    }

    @Nullable
    MessageQueueException managerRefusal(QueueEntry entry) {
        return refusal("The queue manager", quotaKb, chargedBytes, promisedBytes, entry);
    }

    /** Tells whether a quota applies to a queue: its own or the manager's. */
    boolean limits(Queue queue) {
        return limitsAll() || quotaOf(queue) != QueueProperties.UNLIMITED;
    }

    boolean limitsAll() {
        return quotaKb != QueueProperties.UNLIMITED;
    }

    /** Returns the manager's quota, which is more than it could ever hold if it has none. */
    long managerBytes() {
        return bytesOf(quotaKb);
    }

    long freeManagerBytes() {
        return managerBytes() - chargedBytes - promisedBytes;
    }

    /** Returns how much more a queue can take within its own quota and the manager's, with what is promised counted so many times. */
    long freeBytes(Queue queue, int weight) {
        return Math.min(
                managerBytes() - chargedBytes - weight * promisedBytes,
                bytesOf(quotaOf(queue)) - chargeOf(queue) - weight * promisedIn(queue));
    }

    boolean isKeptOutByCredit(QueueEntry entry) {
        return entry.size() > freeBytes(entry.queue(), 1) && entry.size() <= freeBytes(entry.queue(), 0);
    }

    boolean couldEverTake(QueueEntry entry) {
        return entry.size() <= bytesOf(Math.min(quotaKb, quotaOf(entry.queue())));
    }

    /** Sets room aside, or frees it if the number is negative. */
    void promise(Queue queue, long bytes) {
        promisedBytes += bytes;
        queue.account().counters().promise(bytes);
    }

    void charge(QueueEntry entry) {
        add(entry, entry.size());
    }

    void release(QueueEntry entry) {
        add(entry, -entry.size());
    }

    private void add(QueueEntry entry, long bytes) {
        if (!entry.is(EntryRecord.MOVING)) {
            chargedBytes += bytes;
            entry.queue().account().counters().charge(bytes);
        }
    }

    private static long quotaOf(Queue queue) {
        return queue.account().settings().quotaKb();
    }

    private static long bytesOf(long quotaKb) {
        return quotaKb == QueueProperties.UNLIMITED ? Long.MAX_VALUE : quotaKb * KB;
    }

    private static long promisedIn(Queue queue) {
        return queue.account().counters().promisedBytes();
    }

    private static long chargeOf(Queue queue) {
        return queue.account().counters().chargedBytes();
    }

    private static @Nullable MessageQueueException refusal(
            String holder, long quotaKb, long heldBytes, long promised, QueueEntry entry) {
        if (heldBytes + promised + entry.size() <= bytesOf(quotaKb)) {
            return null;
        }
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("Queue '"
                + entry.queue().address()
                + "' has no room for a message of " + entry.size() + " bytes. " + holder + " has a quota of " + quotaKb
                + " KB, and holds " + heldBytes + " bytes"
                + (promised == 0 ? "" : ", with " + promised + " more set aside for remote senders")
                + ". Receive messages, or raise the quota.");
    }
}
