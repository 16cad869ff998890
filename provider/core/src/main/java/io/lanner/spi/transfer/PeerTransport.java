package io.lanner.spi.transfer;

import io.lanner.api.QueueKind;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The outbound half of a transfer protocol: the way to one peer. It stores nothing, as the queue manager stores each batch
 * before it leaves, and offers it again after a restart. No call blocks, and the manager's lock is held for all but {@link #traits},
 * {@link #connect}, {@link #close} and those of a {@link Connection}.
 */
public interface PeerTransport {
    /**
     * What a protocol can do.
     *
     * @param hasSessions whether its connections have a {@link Connection#peer}
     * @param bridgePerDestination whether a destination that does not answer would hold up others in the same batch
     * @param carriesDelays whether a delivery delay is kept at the other end, so that a message need not wait for it here
     * @param carriesEveryMessage whether {@link #check} refuses none
     * @param detectsRepeatsById whether the other end may drop a message whose id it has seen
     */
    record Traits(
            boolean hasSessions,
            boolean bridgePerDestination,
            boolean carriesDelays,
            boolean carriesEveryMessage,
            boolean detectsRepeatsById) {
        public static final Traits OF_SESSIONS = new Traits(true, false, true, true, false);
    }

    /** A session with a peer, and who that has said it is. */
    record GreetedPeer(PeerSession session, Identity identity) {}

    /** A peer that has been reached. */
    interface Connection {
        /** Returns a future that fails when the peer can no longer be reached. */
        CompletableFuture<Void> watch();

        default Optional<GreetedPeer> peer() {
            return Optional.empty();
        }

        default void close() {}
    }

    /** The sending of one batch. */
    interface Transmission {
        /** Returns the messages that were not taken. After a failure the batch is still in transit, and is attempted again. */
        CompletableFuture<List<TransferBatch.Rejection>> attempt(Connection connection);

        /** Tells whether the last attempt got further than those before it, although it failed. */
        default boolean hasAdvanced() {
            return false;
        }

        /** Hears that its answer has been stored. */
        default void settled() {}
    }

    Traits traits();

    /** Returns what the settings say of a destination. It is asked only if each has its own bridge. */
    default QueueKind kindOf(Address destination) {
        return QueueKind.ANY;
    }

    /** Readies a message that is sent here for its outgoing queue, or refuses one that could not leave that. */
    Envelope prepare(Address destination, Envelope message, boolean transactional);

    /** Only refuses, for a message that another machine has readied. */
    default void check(Address destination, Envelope message, boolean transactional) {}

    /** Makes one attempt to reach the peer. */
    CompletableFuture<Connection> connect();

    Transmission transmit(OutboundBatch batch);

    void close();
}
