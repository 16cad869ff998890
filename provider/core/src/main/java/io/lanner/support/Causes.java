package io.lanner.support;

import java.util.concurrent.CompletionException;

/** Looks behind the wrapper that a dependent future puts round a failure. */
public final class Causes {
    private Causes() {}

    public static Throwable of(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }

    /** Returns the failure that all the others wrap. */
    public static Throwable innermost(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : innermost(cause);
    }
}
