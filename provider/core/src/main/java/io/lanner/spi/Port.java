package io.lanner.spi;

import io.lanner.api.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * One client's connection to a queue manager: everything that a client can ask.
 *
 * <p>Calls carry plain data and never throw. They fail their future with a {@code MessageQueueException} or a
 * {@link BranchException}. A future may complete on one of the manager's own threads, so whatever depends on it must
 * not block or run an application's code.
 *
 * <p>Receiving takes two steps. {@link #claim} reserves a message for a reader, which costs the message nothing.
 * {@link #deliver} counts the attempt and ties the message to a unit of work.
 */
public interface Port extends AutoCloseable {
    /** Identifies the queue manager: ports with one identity share their XA branches. */
    UUID managerId();

    /** Returns the manager's XA branches. They belong to no port, so they can be completed after this one closes. */
    BranchPort branches();

    /**
     * Sets the client id, which durable subscriptions are found by.
     *
     * @param exclusive whether to refuse sharing it with other ports
     */
    CompletableFuture<Void> identify(String clientId, boolean exclusive);

    /** Returns a future that fails if the queue manager stops serving. */
    CompletableFuture<Void> watch();

    /** Fails unless the destination exists and takes sends. */
    CompletableFuture<Void> checkSend(Address destination);

    /** Creates a destination if it is missing, and sets the given properties. */
    CompletableFuture<Void> declare(Address destination, Map<String, String> properties);

    CompletableFuture<List<QueueInfo>> listQueues();

    /** Creates a destination that only this port can read, and that ends with it. */
    CompletableFuture<Address> createTemporary(Address.Kind kind);

    CompletableFuture<Void> deleteTemporary(Address destination);

    /** Sends a message. With {@link Scope#NONE}, a recoverable one is on disk when the future completes. */
    CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery delivery);

    /** Opens a reader and returns its id. */
    CompletableFuture<Long> openReader(ReaderSpec spec);

    /** Opens another reader of the same queue or subscription, for a consumer of its own. */
    CompletableFuture<Long> copyReader(long reader);

    /** Deletes one of this client id's durable subscriptions, with its messages. */
    CompletableFuture<Void> unsubscribe(String name);

    /** Shows a queue's first waiting message that a selector matches and whose lookup id is above the given one. */
    CompletableFuture<Optional<Received>> browse(Address source, String selector, long afterLookupId);

    CompletableFuture<Void> closeReader(long reader);

    /**
     * Reserves the next message for a reader, which can hold one at a time.
     *
     * @param wait whether to stay pending until a message comes or {@link #release} is called. If not, the answer can
     *     still take a while, since a selector may have a long backlog to read.
     * @return whether the reader now holds a message
     */
    CompletableFuture<Boolean> claim(long reader, boolean wait);

    /** Ends the reader's pending claim, or puts the message that it holds back as if it had never been claimed. */
    CompletableFuture<Void> release(long reader);

    /** Shows the message that the reader holds, without delivering it. */
    CompletableFuture<Optional<Received>> inspect(long reader);

    /**
     * Delivers the message that the reader holds, if it still holds one. It leaves its queue when the scope commits,
     * or at once with {@link Scope#NONE}.
     */
    CompletableFuture<Optional<Received>> deliver(long reader, Scope scope);

    /** Commits local work. Its effect is on disk when the future completes; if it is refused, it is rolled back. */
    CompletableFuture<Void> commit(Scope.Local work);

    /** Commits local work that only received, without waiting for the disk. It survives a kill of the process. */
    CompletableFuture<Void> acknowledge(Scope.Local work);

    CompletableFuture<Void> rollback(Scope.Local work);

    /** Closes readers, deletes temporary destinations, and rolls back local work and branches that were not ended. */
    @Override
    void close();
}
