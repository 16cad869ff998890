package io.lanner.spi.session;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** A login was turned away before it was decided. The same login may succeed in a moment. */
public final class BusyException extends MessageQueueException {
    public BusyException(String message) {
        super(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, message);
    }

    public static BusyException tooManyLogins() {
        return new BusyException("Too many clients are logging in to the queue manager at once.");
    }
}
