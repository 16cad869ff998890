package io.lanner.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A consumer of one queue. It is idle, or waits for a message, or holds one that has not been delivered yet. */
final class Reader {
    final Queue queue;

    @Nullable
    CompletableFuture<Boolean> pending;

    @Nullable
    Entry held;

    Reader(Queue queue) {
        this.queue = queue;
    }
}
