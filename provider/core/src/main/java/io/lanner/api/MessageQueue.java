package io.lanner.api;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * An open queue. Thread-safe.
 *
 * <p>A {@link Read} can be done in five ways: by waiting for it, and by MSMQ's four asynchronous mechanisms. Those
 * return at once, take no thread while they are pending, and complete once. A timeout is {@code MQ_ERROR_IO_TIMEOUT},
 * and closing the queue is {@code MQ_ERROR_OPERATION_CANCELLED}.
 */
public interface MessageQueue extends AutoCloseable {
    /** Returns the name that it was opened by. */
    String name();

    /** Returns the queue's properties and state as they are now. */
    QueueInfo refresh();

    /** Sends a message and returns its id. A recoverable one is then on disk, unless its transaction is still open. */
    String send(Message message, Transaction transaction);

    default String send(Message message) {
        return send(message, Transaction.CURRENT);
    }

    /** Waits for a read. The result is empty if it times out, or if a lookup finds no message. */
    Optional<ReceivedMessage> read(Read read);

    default Optional<ReceivedMessage> receive(Duration timeout) {
        return read(Read.receive().within(timeout));
    }

    default Optional<ReceivedMessage> peek(Duration timeout) {
        return read(Read.peek().within(timeout));
    }

    /**
     * Registers a callback for one read. Outside a transaction, a message is removed when the callback returns, and is
     * retried if it throws.
     */
    void read(Read read, Consumer<Completion> callback);

    /**
     * Starts a read that can be waited on: MSMQ's event mechanism. Cancelling the future, or a stage made from it, or
     * completing it from outside as {@code orTimeout} does, either leaves the message in its queue or has no effect.
     */
    CompletableFuture<ReceivedMessage> readAsync(Read read);

    /** Starts a read whose completion goes to a port, with a key of the caller's choosing. */
    void read(Read read, CompletionPort port, Object key);

    /** Asks for one {@code Arrived} or {@code ArrivedError} event. It counts as a callback, and is settled as one is. */
    void enableNotification(Read read, QueueEvents events);

    /** Makes a cursor that stands before the first message. */
    Cursor createCursor();

    /** Moves a message to the end of the parent, a subqueue or a sibling, which must be open for {@link Access#MOVE}. */
    void move(long lookupId, MessageQueue target, Transaction transaction);

    /** Removes every message. One that is being delivered goes when its transaction ends, even by an abort. */
    void purge();

    /** Closes its cursors and cancels its pending reads. */
    @Override
    void close();
}
