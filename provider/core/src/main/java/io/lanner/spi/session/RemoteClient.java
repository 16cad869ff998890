package io.lanner.spi.session;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import io.lanner.spi.transfer.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A remote client, for as long as one connection lasts. It gives a rising id to each request that must not be
 * applied twice. The queue manager records each that it applies, on disk with the request's own effect.
 */
public interface RemoteClient {
    /** How long those records outlast a lost connection. A client must not rely on them for longer. */
    Duration APPLIED_REQUEST_LIFE = Duration.ofHours(24);

    /** How long a client may rely on {@link PipelinedSession#credit}, from when it asked. */
    Duration CREDIT_LIFE = Duration.ofMillis(250);

    /** A session whose sends and commits can carry a request id, with calls that save round trips. */
    interface PipelinedSession extends ManagerSession {
        /** Sends outside a transaction. */
        CompletableFuture<Void> send(long requestId, Address destination, Envelope message, Delivery delivery);

        /** Commits local work, or a branch in one phase. */
        CompletableFuture<Void> commit(long requestId, Scope work);

        /** Returns how many bytes of express or of transactional messages no limit will refuse. */
        CompletableFuture<Long> credit(Address destination, boolean transactional);

        /** Sends in local work, for a caller that does not wait. A refusal fails the commit instead. */
        CompletableFuture<Void> sendPipelined(Scope.Local work, Address destination, Envelope message);

        /**
         * Claims the next message, and reserves and returns up to a number of them. {@link #release} gives those back uncounted.
         *
         * @return nothing if the claim found none, and an empty list if the reader holds one that must be delivered by itself
         */
        CompletableFuture<Optional<List<Received>>> prefetch(long reader, long timeoutMs, int most);

        /** Delivers the first few of the messages that a reader has prefetched. */
        CompletableFuture<Void> deliverPrefetched(long reader, Scope scope, int count);
    }

    /** Returns the queue manager that it has logged in to. */
    Identity manager();

    /**
     * Opens a session with the user's rights.
     *
     * @param id what the client calls it, on every connection
     * @param description who and where the client is, for an operator
     */
    PipelinedSession connect(long id, String description);

    /**
     * Returns the ids of the unsettled requests that earlier connections had applied, once none is still being written. The record of
     * one that stored nothing, such as an express send, does not outlast the manager's incarnation.
     */
    CompletableFuture<List<Long>> appliedRequests();

    /** Forgets the requests below an id, whose answers the client has. */
    void settle(long belowRequestId);

    /** Returns a future that fails when the manager ends this connection: it stops, the user changes, or the client reconnects. */
    CompletableFuture<Void> watch();

    /** Tells whether the manager has ended this connection, which it does before it refuses any call for that reason. */
    boolean isEnded();

    /** Closes its sessions. Its applied requests stay on record until they are settled. */
    void close();
}
