package io.lanner.api;

/**
 * How a message came to be in a dead-letter queue.
 *
 * @param queue where it was
 * @param attempts how often it was delivered there
 */
public record DeadLetter(String queue, MessageClass messageClass, String reason, int attempts) {}
