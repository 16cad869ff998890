package io.lanner.spi;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** A temporary destination or a subscription was lost with its messages. It has been made anew, so its consumer can go on. */
public final class RecreatedException extends MessageQueueException {
    public RecreatedException(String message) {
        super(ErrorCode.MQ_ERROR_QUEUE_DELETED, message);
    }
}
