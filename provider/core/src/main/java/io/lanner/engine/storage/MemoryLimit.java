package io.lanner.engine.storage;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.memory.HeapBudget;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.queue.MessageContent;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** Charges each message in the heap to its holder. A body that several entries share counts once in its pool. */
public final class MemoryLimit {
    /** About what a message costs in the heap beyond its bytes, and an entry that is not yet a row. */
    private static final int OBJECT_BYTES = 128;

    /** The most that a waiting message's rows take, in its queue and in the log's index. */
    private static final int ROW_BYTES = 128;

    private final long maxMessageBytes;
    private final HeapBudget heap;

    public MemoryLimit(long maxMessageBytes, HeapBudget heap) {
        this.maxMessageBytes = maxMessageBytes;
        this.heap = heap;
    }

    /** Returns about what a small express message costs that one entry holds. */
    public static long cost(Envelope message) {
        return message.size() + OBJECT_BYTES;
    }

    /** Needs no lock. */
    public long maxMessageBytes() {
        return maxMessageBytes;
    }

    /** Has a queue's tables count from now on. */
    public void enroll(Queue queue) {
        queue.backlogMemory().join(heap.backlog());
    }

    /** Returns the holder of a queue's messages that are only in the heap. */
    public MemoryHolder expressOf(Queue queue) {
        return queue.expressMemory().join(heap.express());
    }

    public MemoryHolder backlogOf(Queue queue) {
        return queue.backlogMemory().join(heap.backlog());
    }

    /** Returns what is free for all queues' express messages together. */
    public long freeExpressBytes() {
        return heap.express().freeBytes();
    }

    /** Returns how many more messages a queue is sure to be able to keep track of. */
    public long freeRows(Queue queue) {
        return backlogOf(queue).roomBytes() / ROW_BYTES;
    }

    /** Returns why a queue cannot keep track of one more message, or null if it can. */
    public @Nullable MessageQueueException backlogRefusal(QueueEntry entry) {
        Queue blocking = entry.queue().fullDeadLetterQueue();
        if (blocking != null && freeRows(blocking) == 0) {
            return backlogOf(blocking).refusal(describe(entry) + ", whose dead letters go to a full queue", ROW_BYTES);
        }
        entry.queue().setFullDeadLetterQueue(null);
        return freeRows(entry.queue()) > 0 ? null : backlogOf(entry.queue()).refusal(describe(entry), ROW_BYTES);
    }

    /** Tells whether an entry's holder has room for its message. It takes the sender's, if that is in a transaction. */
    public boolean fits(QueueEntry entry, MessageContent content, @Nullable MemoryHolder sender) {
        MemoryHolder holder = holderOf(entry, sender);
        if (holder == null) {
            return true;
        }
        if (content.holders(entry.isWritten()) == 0) {
            return cost(entry) <= holder.roomBytes();
        }
        // The pool has it already, for another of the same send's queues.
        return entry.isWritten()
                ? OBJECT_BYTES <= holder.roomBytes()
                : cost(entry) <= holder.roomToShare(cost(entry) - OBJECT_BYTES);
    }

    /** Says why it does not fit. */
    public MessageQueueException refusal(QueueEntry entry, @Nullable MemoryHolder sender) {
        return requireNonNull(holderOf(entry, sender)).refusal(describe(entry), cost(entry));
    }

    /** Tells whether an empty queue manager would have the memory for a message from another machine. */
    public boolean couldEverFit(QueueEntry entry) {
        return entry.isWritten() || heap.express().couldEverTake(cost(entry));
    }

    public void hold(QueueEntry entry, MessageContent content, @Nullable MemoryHolder sender) {
        if (entry.isWritten() && content.holders(true) == 0) {
            content.chargeTo(sender);
        }
        add(entry, content, 1);
        content.addHolders(entry.isWritten(), 1);
        entry.keepContent(content);
    }

    void release(QueueEntry entry) {
        MessageContent content = entry.content();
        if (content != null) {
            entry.keepContent(null);
            content.addHolders(entry.isWritten(), -1);
            add(entry, content, -1);
        }
    }

    private void add(QueueEntry entry, MessageContent content, int sign) {
        MemoryHolder holder = holderOf(entry, content.chargedTo());
        if (holder != null) {
            long newToPool = content.holders(entry.isWritten()) == 0 ? cost(entry) : OBJECT_BYTES;
            // Any one of the queues that share a message would keep it in the heap, so each answers for all of it.
            holder.add(sign * (entry.isWritten() ? newToPool : cost(entry)), sign * newToPool);
        }
    }

    /** A message for the log that no transaction has sent has none, as it is in the heap only until the next sync. */
    private @Nullable MemoryHolder holderOf(QueueEntry entry, @Nullable MemoryHolder sender) {
        return entry.isWritten() ? sender : expressOf(entry.queue());
    }

    private long cost(QueueEntry entry) {
        return heap.costOfArray(entry.size()) + (entry.isWritten() ? 2L * OBJECT_BYTES : OBJECT_BYTES);
    }

    private static String describe(QueueEntry entry) {
        return "a message of " + entry.size() + " bytes for '" + entry.queue().address() + "'";
    }
}
