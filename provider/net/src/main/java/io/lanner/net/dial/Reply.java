package io.lanner.net.dial;

import io.lanner.api.MessageQueueException;

/** Hears how a call ends. Exactly one method is called, on the connection's event loop. */
public interface Reply<R> {
    void answered(R value);

    /** The manager has refused the call, or it was never sent. */
    void refused(RuntimeException refusal);

    /** The call has taken effect, but this JVM has no room for its answer. */
    default void tooLarge(MessageQueueException why) {
        refused(why);
    }

    /** The connection was lost with the call unanswered, so it may have taken effect. */
    void lost(MessageQueueException cause);
}
