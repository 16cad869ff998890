package io.lanner.engine.admin;

import io.lanner.engine.memory.HeapBudget;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.queue.Queue;

/** Charges the lasting queues themselves to the backlog's memory, since a program that creates one for each message fills a heap too. */
public final class DestinationMemory {
    private final MemoryHolder holder;

    public DestinationMemory(HeapBudget heap) {
        this.holder = new MemoryHolder(() -> "the list of queues and durable subscriptions", heap.backlog());
    }

    /** Hears that a lasting queue has been added, or that its deletion has begun. */
    public void cameOrWent(Queue queue) {
        holder.add(queue.takesCommits() ? Queue.EMPTY_BYTES : -Queue.EMPTY_BYTES);
    }

    void checkRoom() {
        holder.checkRoom("another queue, topic or durable subscription", Queue.EMPTY_BYTES);
    }
}
