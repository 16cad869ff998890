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
 * A remote client, for as long as one connection lasts. It gives a rising <em>ticket</em> to each call that must not be
 * applied twice. The queue manager keeps a receipt for each that it applies, on disk with the call's own effect.
 */
public interface RemoteClient {
    /** How long receipts outlast a lost connection. A client must not rely on them for longer. */
    Duration APPLIED_REQUEST_LIFE = Duration.ofHours(24);

    /** How long a client may rely on {@link PipelinedSession#credit}, from when it asked. */
    Duration CREDIT_LIFE = Duration.ofMillis(250);

    /** A session whose sends and commits can carry a ticket, with calls that save round trips. */
    interface PipelinedSession extends ManagerSession {
        /** Sends outside a transaction. */
        CompletableFuture<Void> send(long ticket, Address destination, Envelope message, Delivery delivery);

        /** Commits local work, or a branch in one phase. */
        CompletableFuture<Void> commit(long ticket, Scope work);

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

        /** Delivers the first few of the messages that a reader has ahead. */
        CompletableFuture<Void> deliverPrefetched(long reader, Scope scope, int count);
    }

    /** Returns the queue manager that has admitted it. */
    Identity manager();

    /** Opens a session with the user's rights. */
    PipelinedSession connect();

    /**
     * Returns the unsettled tickets that earlier connections had applied, once none is still being written. The receipt of a
     * call that stored nothing, such as an express send, does not outlast the manager's incarnation.
     */
    CompletableFuture<List<Long>> appliedRequests();

    /** Drops the receipts below a ticket, whose answers the client has. */
    void settle(long belowTicket);

    /** Returns a future that fails when the manager ends this guest: it stops, the user changes, or the client reconnects. */
    CompletableFuture<Void> watch();

    /** Tells whether the manager has ended this guest, which it does before it refuses any call for that reason. */
    boolean isEnded();

    /** Closes its sessions. Receipts stay unless they were settled. */
    void close();
}
