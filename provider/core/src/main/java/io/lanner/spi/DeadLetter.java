package io.lanner.spi;

/**
 * How a message came to be in a dead-letter queue.
 *
 * @param queue where it was
 * @param messageClass MSMQ's class for the reason
 * @param attempts how often it was delivered there
 */
public record DeadLetter(String queue, int messageClass, String reason, int attempts) {
    /** MSMQ's {@code MQMSG_CLASS_NACK_RECEIVE_REJECTED}. */
    public static final int RECEIVE_REJECTED = 0xC004;
}
