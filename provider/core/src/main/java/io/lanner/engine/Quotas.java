package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that quotas limit. A message counts from its send until it is gone or its send is rolled back. */
final class Quotas {
    private static final int KB = 1024;

    /** The queue manager's own. */
    long quotaKb = QueueProperties.UNLIMITED;

    private long chargedBytes;

    long chargedBytes() {
        return chargedBytes;
    }

    /** Returns why a message would go over the manager's quota or its queue's, or null if it fits. */
    @Nullable
    MessageQueueException refusal(Entry entry) {
        MessageQueueException refusal = managerRefusal(entry);
        return refusal != null ? refusal : queueRefusal(entry);
    }

    @Nullable
    MessageQueueException managerRefusal(Entry entry) {
        return refusal("The queue manager", quotaKb, chargedBytes, entry);
    }

    @Nullable
    MessageQueueException queueRefusal(Entry entry) {
        Queue account = entry.queue.account();
        return refusal("It", account.settings.quotaKb, account.chargedBytes, entry);
    }

    /** Tells whether a quota applies to a queue: its own or the manager's. */
    boolean limits(Queue queue) {
        return quotaKb != QueueProperties.UNLIMITED || queue.account().settings.quotaKb != QueueProperties.UNLIMITED;
    }

    /** Returns how much more a queue can take within its own quota and the manager's. */
    long freeBytes(Queue queue) {
        return Math.min(
                quotaKb * KB - chargedBytes, queue.account().settings.quotaKb * KB - queue.account().chargedBytes);
    }

    void charge(Entry entry) {
        add(entry, entry.size);
    }

    void release(Entry entry) {
        add(entry, -entry.size);
    }

    /** Has a moved message take over its original's share. */
    void arrived(Entry entry) {
        if (entry.is(Entry.MOVING)) {
            entry.flags &= ~Entry.MOVING;
            charge(entry);
        }
    }

    private void add(Entry entry, long bytes) {
        if (entry.is(Entry.MOVING)) {
            return;
        }
        chargedBytes += bytes;
        entry.queue.account().chargedBytes += bytes;
    }

    private static @Nullable MessageQueueException refusal(String holder, long quotaKb, long heldBytes, Entry entry) {
        if (quotaKb == QueueProperties.UNLIMITED || heldBytes + entry.size <= quotaKb * KB) {
            return null;
        }
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("Queue '" + entry.queue.address
                + "' has no room for a message of " + entry.size + " bytes. " + holder + " has a quota of " + quotaKb
                + " KB, and holds " + heldBytes + " bytes. Receive messages, or raise the quota.");
    }
}
