package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** Keeps the messages in the heap within the limits. A body that several entries share counts once. */
final class Memory {
    /** About what an entry costs in the heap beyond its message's bytes. */
    private static final int ENTRY_BYTES = 128;

    private static final int KB = 1024;

    private final EngineSettings settings;

    /** Taken by messages that will never be in the log. */
    private long expressBytes;

    /** Taken by messages on their way to the log. */
    private long uncommittedBytes;

    Memory(EngineSettings settings) {
        this.settings = settings;
    }

    /** Returns what a message costs that one entry holds. */
    static long cost(Envelope message) {
        return message.size() + ENTRY_BYTES;
    }

    /** Needs no guard. */
    boolean allowsSize(Envelope message) {
        return message.largerPart() <= settings.maxMessageBytes();
    }

    void checkSize(Envelope message, Address destination) {
        message.checkSize(settings.maxMessageBytes(), destination);
    }

    /** Returns why an entry does not fit, or null. A plain recoverable one always does, as its sender waits for the log. */
    @Nullable
    MessageQueueException refusal(Entry entry, Content content) {
        if (!entry.is(Entry.STORED)) {
            return refusal(
                    entry,
                    expressBytes,
                    content.expressHolders,
                    "Express messages, temporary queues and non-durable subscriptions",
                    "Receive some, send recoverable messages to a queue");
        }
        return entry.is(Entry.TRANSACTIONAL)
                ? refusal(entry, uncommittedBytes, content.uncommittedHolders, "Uncommitted sends", "Commit more often")
                : null;
    }

    long freeBytes() {
        return settings.memoryLimitBytes() - Math.max(expressBytes, uncommittedBytes);
    }

    void hold(Entry entry, Content content) {
        entry.content = content;
        if (entry.is(Entry.STORED)) {
            uncommittedBytes += cost(entry, content.uncommittedHolders++);
        } else {
            expressBytes += cost(entry, content.expressHolders++);
        }
    }

    void release(Entry entry) {
        Content content = entry.content;
        if (content == null) {
            return;
        }
        entry.content = null;
        if (entry.is(Entry.STORED)) {
            uncommittedBytes -= cost(entry, --content.uncommittedHolders);
        } else {
            expressBytes -= cost(entry, --content.expressHolders);
        }
    }

    private @Nullable MessageQueueException refusal(
            Entry entry, long usedBytes, int otherHolders, String what, String remedy) {
        if (usedBytes + cost(entry, otherHolders) <= settings.memoryLimitBytes()) {
            return null;
        }
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "No memory for a message of " + entry.size + " bytes for '" + entry.queue.address + "'. " + what
                        + " hold " + usedBytes / KB + " KB of the " + settings.memoryLimitBytes() / KB + " KB allowed. "
                        + remedy + ", or raise the heap or memoryLimit in lanner.properties.");
    }

    private static long cost(Entry entry, int otherHolders) {
        return otherHolders == 0 ? (long) entry.size + ENTRY_BYTES : ENTRY_BYTES;
    }
}
