package io.lanner.log;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;

/** Says that a {@link Log} no longer holds what it confirmed. Unlike other failures to read, it does not pass. */
public class DamagedRecordException extends MessageQueueException {
    private static final long serialVersionUID = 1;

    public DamagedRecordException(String message) {
        super(ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED, message);
    }
}
