package io.lanner.api;

import org.jspecify.annotations.Nullable;

/** A call that the queue manager refused or could not carry out. The message names the cause and the remedy. */
public class MessageQueueException extends RuntimeException {
    private final ErrorCode errorCode;

    public MessageQueueException(ErrorCode errorCode, String message) {
        this(errorCode, message, null);
    }

    public MessageQueueException(ErrorCode errorCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
    }

    public ErrorCode errorCode() {
        return errorCode;
    }
}
