package io.lanner.spi;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import org.jspecify.annotations.Nullable;

/** A remote queue manager cannot be reached for now. A later call may succeed. */
public final class UnreachableException extends MessageQueueException {
    public UnreachableException(String message, @Nullable Throwable cause) {
        super(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, message, cause);
    }
}
