package io.lanner.spi;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** A wrong password, or a call that the user has no right to. */
public final class DeniedException extends MessageQueueException {
    public DeniedException(String message) {
        super(ErrorCode.MQ_ERROR_ACCESS_DENIED, message);
    }
}
