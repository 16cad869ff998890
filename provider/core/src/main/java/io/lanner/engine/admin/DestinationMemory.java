package io.lanner.engine.admin;

import io.lanner.engine.memory.HeapBudget;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.queue.Queue;

/** Charges the lasting queues and topics themselves to the backlog's memory, since a program that creates one for each message fills a heap too. */
public final class DestinationMemory {
    /** About what a topic takes, with its name and its settings. */
    private static final int TOPIC_BYTES = 1024;

    private final MemoryHolder holder;

    public DestinationMemory(HeapBudget heap) {
        this.holder = new MemoryHolder(() -> "the list of queues, topics and durable subscriptions", heap.backlog());
    }

    /** Hears that a lasting queue has been added, or that its deletion has begun. */
    public void cameOrWent(Queue queue) {
        holder.add(queue.takesCommits() ? Queue.EMPTY_BYTES : -Queue.EMPTY_BYTES);
    }

    /** Hears that lasting topics have been added, or deleted if the number is negative. */
    public void addTopics(int count) {
        holder.add((long) count * TOPIC_BYTES);
    }

    void checkRoom() {
        holder.checkRoom("another queue, topic or durable subscription", Queue.EMPTY_BYTES);
    }
}
