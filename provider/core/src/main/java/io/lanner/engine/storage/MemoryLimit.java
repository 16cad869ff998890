package io.lanner.engine.storage;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.engine.queue.MessageContent;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** Keeps the messages in the heap within the limits. A body that several entries share counts once. */
public final class MemoryLimit {
    /** About what an entry costs in the heap beyond its message's bytes. */
    private static final int ENTRY_BYTES = 128;

    private static final int KB = 1024;

    private final long maxMessageBytes;
    private final long limitBytes;

    /** Taken by messages that will never be in the log. */
    private long expressBytes;

    /** Taken by messages on their way to the log. */
    private long uncommittedBytes;

    public MemoryLimit(long maxMessageBytes, long limitBytes) {
        this.maxMessageBytes = maxMessageBytes;
        this.limitBytes = limitBytes;
    }

    /** Returns what a message costs that one entry holds. */
    public static long cost(Envelope message) {
        return message.size() + ENTRY_BYTES;
    }

    /** Needs no lock. */
    public long maxMessageBytes() {
        return maxMessageBytes;
    }

    public long freeBytes() {
        return limitBytes - Math.max(expressBytes, uncommittedBytes);
    }

    /** Returns why an entry does not fit among those that are stored, or those that are not, as it is. It is null if it does. */
    public @Nullable MessageQueueException refusal(QueueEntry entry, MessageContent content) {
        boolean stored = entry.isStored();
        long usedBytes = stored ? uncommittedBytes : expressBytes;
        if (usedBytes + cost(entry, content) <= limitBytes) {
            return null;
        }
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("No memory for a message of " + entry.size()
                + " bytes for '" + entry.queue().address() + "'. "
                + (stored ? "Uncommitted sends" : "Express messages, temporary queues and non-durable subscriptions")
                + " hold " + usedBytes / KB + " KB of the " + limitBytes / KB + " KB allowed. "
                + (stored ? "Commit more often" : "Receive some, send recoverable messages to a queue")
                + ", or raise the heap or memoryLimit in lanner.properties.");
    }

    public void hold(QueueEntry entry, MessageContent content) {
        add(entry, cost(entry, content));
        content.addHolders(entry.isStored(), 1);
        entry.keepContent(content);
    }

    void release(QueueEntry entry) {
        MessageContent content = entry.content();
        if (content != null) {
            entry.keepContent(null);
            content.addHolders(entry.isStored(), -1);
            add(entry, -cost(entry, content));
        }
    }

    private void add(QueueEntry entry, long bytes) {
        if (entry.isStored()) {
            uncommittedBytes += bytes;
        } else {
            expressBytes += bytes;
        }
    }

    /** Returns what an entry adds to the others that hold its content. */
    private static long cost(QueueEntry entry, MessageContent content) {
        return content.holders(entry.isStored()) == 0 ? (long) entry.size() + ENTRY_BYTES : ENTRY_BYTES;
    }
}
