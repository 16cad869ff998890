package io.lanner.api;

/** The events of MSMQ's COM components. After each, notification must be enabled again. */
public interface QueueEvents {
    /** The read has a message. If it was a peek, another reader may have received that by now. */
    void arrived(MessageQueue queue, ReceivedMessage message);

    /** The read has timed out, been cancelled or failed. */
    void arrivedError(MessageQueue queue, MessageQueueException error);
}
