package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;

/** Helps with the futures that the log returns. */
final class Futures {
    private static final CompletableFuture<Void> DONE = completedFuture(null);

    private Futures() {}

    static CompletableFuture<Void> done() {
        return DONE;
    }

    /** Combines two answers, and allocates nothing in the usual case that the first is in. */
    static CompletableFuture<Void> both(CompletableFuture<Void> first, CompletableFuture<Void> second) {
        return hasSucceeded(first) ? second : CompletableFuture.allOf(first, second);
    }

    static boolean hasSucceeded(CompletableFuture<Void> answer) {
        return answer.isDone() && !answer.isCompletedExceptionally();
    }

    /** Drops the log's answer. If the log fails it stops and says so itself, and every later change fails. */
    static void forget(CompletableFuture<Void> unused) {}
}
