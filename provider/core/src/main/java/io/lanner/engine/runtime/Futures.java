package io.lanner.engine.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.support.Causes;
import java.util.concurrent.CompletableFuture;

/** Helps with the futures that the log returns. */
public final class Futures {
    private static final CompletableFuture<Void> DONE = completedFuture(null);
    private static final CompletableFuture<Boolean> YES = completedFuture(true);
    private static final CompletableFuture<Boolean> NO = completedFuture(false);

    private Futures() {}

    public static CompletableFuture<Boolean> of(boolean answer) {
        return answer ? YES : NO;
    }

    public static CompletableFuture<Void> done() {
        return DONE;
    }

    /** Combines two answers, and allocates nothing in the usual case that the first is in. */
    public static CompletableFuture<Void> both(CompletableFuture<Void> first, CompletableFuture<Void> second) {
        return hasSucceeded(first) ? second : CompletableFuture.allOf(first, second);
    }

    public static boolean hasSucceeded(CompletableFuture<Void> answer) {
        return answer.isDone() && !answer.isCompletedExceptionally();
    }

    public static boolean failedWith(Throwable failure, ErrorCode code) {
        return Causes.of(failure) instanceof MessageQueueException refusal && refusal.errorCode() == code;
    }

    /** Drops the log's answer. If the log fails it stops and says so itself, and every later change fails. */
    public static void forget(CompletableFuture<Void> unused) {}
}
