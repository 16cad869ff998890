package io.lanner.api;

import java.util.Optional;

/**
 * How an asynchronous read ended: with a message or with an error.
 *
 * @param key what was given with a completion port's read; otherwise the {@link Read} itself
 */
public record Completion(
        MessageQueue queue, Object key, Optional<ReceivedMessage> message, Optional<MessageQueueException> error) {
    /** Returns the message, or throws the error. */
    public ReceivedMessage get() {
        return message.orElseThrow(error::orElseThrow);
    }
}
