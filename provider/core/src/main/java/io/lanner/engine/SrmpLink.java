package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueKind;
import io.lanner.spi.Envelope;
import io.lanner.spi.Post;
import io.lanner.spi.StreamMark;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** The link to a machine that speaks MSMQ's HTTP transport. It is up for as long as connections to it can be made. */
final class SrmpLink extends Link {
    final Topology.HttpPeer peer;

    /** The flights that wait for stream receipts, by their streams. */
    private final Map<String, Posting> postings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private boolean up;
    private boolean trying;

    SrmpLink(Engine engine, Topology.HttpPeer peer) {
        super(engine, peer.name(), List.of(peer.site().host()));
        this.peer = peer;
    }

    @Override
    boolean isUp() {
        return up;
    }

    @Override
    void tryToReach() {
        if (up || trying) {
            return;
        }
        trying = true;
        var unused = connect()
                .whenComplete((nothing, failure) -> guard.run(() -> {
                    trying = false;
                    if (failure == null) {
                        up = true;
                        reached();
                        engine.forwarder.wake(this);
                    }
                }));
    }

    @Override
    Passage passage(Flight flight, boolean restored) {
        Posting posting = new Posting(this, flight, restored);
        postings.put(posting.stream, posting);
        return posting;
    }

    void ended(Posting posting) {
        postings.remove(posting.stream);
    }

    /** Hears a stream receipt, which may be for another link or for a flight that has been answered. */
    void receipt(StreamMark last) {
        Posting posting = postings.get(last.stream());
        if (posting != null) {
            posting.receipt(last.ordinal());
        }
    }

    /** Sees, outside the guard, that there is a connection. */
    CompletableFuture<Void> connect() {
        return guard.released().thenCompose(released -> peer.port().reach()).whenComplete((nothing, failure) -> {
            if (failure != null) {
                guard.run(() -> {
                    up = false;
                    lost(failure);
                });
            }
        });
    }

    CompletableFuture<Post.Answer> post(Post post) {
        return guard.released().thenCompose(released -> peer.port().post(post));
    }

    FormatName nameOf(Queue outgoing) {
        return peer.site().nameOf(FormatName.parse(outgoing.address.name()));
    }

    /** Returns what the settings say of the queue that an outgoing one leads to. */
    QueueKind kindOf(Queue outgoing) {
        Map<String, QueueKind> kinds = peer.kinds();
        return kinds.getOrDefault(nameOf(outgoing).queue(), kinds.getOrDefault(Topology.ANY_QUEUE, QueueKind.ANY));
    }

    /** Tells whether transactional messages go to a queue in streams. One that is not transactional would discard those. */
    boolean streamsTo(Queue outgoing) {
        return kindOf(outgoing) != QueueKind.NON_TRANSACTIONAL;
    }

    /** Refuses a message that could not be posted. */
    void check(Queue outgoing, Envelope message, boolean transactional) {
        if (transactional && streamsTo(outgoing) && engine.routes.site().isEmpty()) {
            throw noStreams(outgoing);
        }
        peer.port().check(new Post(nameOf(outgoing), message, Delivery.RECOVERABLE, false, false, null));
    }

    MessageQueueException noStreams(Queue outgoing) {
        return ErrorCode.MQ_ERROR_TRANSACTION_USAGE.because("A transactional message for '" + outgoing.address
                + "' needs a receipt from there. Set srmp in lanner.properties, or, if that queue is not"
                + " transactional, add it to peer." + name + ".nonTransactional.");
    }
}
