package io.lanner.api;

/** Why a call failed, under MSMQ's name and number. */
public enum ErrorCode {
    MQ_ERROR_QUEUE_NOT_FOUND(0x03),
    MQ_ERROR_QUEUE_EXISTS(0x05),
    /** An argument is not valid, as with the COM components' {@code E_INVALIDARG}. */
    MQ_ERROR_INVALID_PARAMETER(0x06),
    MQ_ERROR_INVALID_HANDLE(0x07),
    MQ_ERROR_OPERATION_CANCELLED(0x08),
    MQ_ERROR_SHARING_VIOLATION(0x09),
    MQ_ERROR_SERVICE_NOT_AVAILABLE(0x0B),
    /** The directory of public queues cannot be reached. */
    MQ_ERROR_NO_DS(0x13),
    MQ_ERROR_ILLEGAL_QUEUE_PATHNAME(0x14),
    MQ_ERROR_ILLEGAL_PROPERTY_VALUE(0x18),
    MQ_ERROR_IO_TIMEOUT(0x1B),
    MQ_ERROR_ILLEGAL_CURSOR_ACTION(0x1C),
    MQ_ERROR_MESSAGE_ALREADY_RECEIVED(0x1D),
    MQ_ERROR_ILLEGAL_FORMATNAME(0x1E),
    MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION(0x20),
    MQ_ERROR_ACCESS_DENIED(0x25),
    /** A quota or another limit was reached. Nothing was changed, and the call may succeed later. */
    MQ_ERROR_INSUFFICIENT_RESOURCES(0x27),
    /** The store failed or is damaged. A change that was under way may or may not be on disk. */
    MQ_ERROR_MESSAGE_STORAGE_FAILED(0x2A),
    /** The message is larger than the queue manager allows. */
    MQ_ERROR_ILLEGAL_PROPERTY_SIZE(0x3B),
    MQ_ERROR_PROPERTY_NOTALLOWED(0x3E),
    MQ_ERROR_INSUFFICIENT_PROPERTIES(0x3F),
    MQ_ERROR_UNSUPPORTED_ACCESS_MODE(0x45),
    /** The queue's kind or the call does not go with being in a transaction, or with being outside one. */
    MQ_ERROR_TRANSACTION_USAGE(0x50),
    /** The transaction is not in a state to take more work. */
    MQ_ERROR_TRANSACTION_SEQUENCE(0x51),
    MQ_ERROR_QUEUE_DELETED(0x5A),
    MQ_ERROR_LABEL_TOO_LONG(0x5D),
    MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE(0x69),
    MQ_ERROR_MESSAGE_NOT_FOUND(0x88),
    MQ_ERROR_MESSAGE_LOCKED_UNDER_TRANSACTION(0x9C);

    private static final int MSMQ_FACILITY = 0xC00E0000;

    private final int number;

    ErrorCode(int number) {
        this.number = number;
    }

    /** Returns the HRESULT that MSMQ gives this error. */
    public int code() {
        return MSMQ_FACILITY | number;
    }

    /** Returns an exception with this code. */
    public MessageQueueException because(String message) {
        return new MessageQueueException(this, message);
    }
}
