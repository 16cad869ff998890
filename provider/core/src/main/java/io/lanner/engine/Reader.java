package io.lanner.engine;

import io.lanner.selector.Selector;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A consumer of one queue. It is idle, or has a claim pending, or holds a message that has not been delivered yet. */
final class Reader {
    final Queue queue;
    final Filter filter;

    /** Who it reads for, as far as message groups go. */
    final Object consumer;

    @Nullable
    CompletableFuture<Boolean> pending;

    /** Whether the pending claim waits for a message, or only for the search of the backlog to end. */
    boolean waits;

    @Nullable
    Entry held;

    Reader(Queue queue, Selector selector, Object consumer) {
        this.queue = queue;
        this.filter = queue.filters.open(selector);
        this.consumer = consumer;
    }
}
