package io.lanner.client;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.BranchException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Waits for the queue manager, and gives every failure the API's one type. */
final class Answers {
    private Answers() {}

    /** An interrupt does not end the wait, since the outcome would then be unknown. */
    static <T extends @Nullable Object> T await(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw failure(e);
        }
    }

    /** Returns the refusal behind a failure, made anew so that its stack trace shows the caller. */
    static MessageQueueException failure(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MessageQueueException refusal) {
                return new MessageQueueException(refusal.errorCode(), String.valueOf(refusal.getMessage()), refusal);
            }
            if (cause instanceof IllegalArgumentException) {
                return failure(ErrorCode.MQ_ERROR_INVALID_PARAMETER, cause);
            }
            if (cause instanceof BranchException) {
                return failure(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, cause);
            }
        }
        return failure(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, failure);
    }

    static MessageQueueException failure(ErrorCode code, Throwable cause) {
        return new MessageQueueException(code, String.valueOf(cause.getMessage()), cause);
    }

    static MessageQueueException closed(String what) {
        return ErrorCode.MQ_ERROR_INVALID_HANDLE.because("The " + what + " is closed.");
    }

    /** Waits for a list, and sorts it by name. */
    static <T> List<T> byName(CompletableFuture<List<T>> answer, Function<T, String> name) {
        return await(answer).stream()
                .sorted(Comparator.comparing(name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }
}
