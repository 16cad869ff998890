package io.lanner.engine;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.Names;
import io.lanner.api.QueueKind;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.Post;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        postings.put(posting.bag.stream, posting);
        return posting;
    }

    void ended(Posting posting) {
        postings.remove(posting.bag.stream);
    }

    /** Returns the flight that waits for a stream's receipts, unless that is another link's or has landed. */
    Optional<Posting> postingOf(String stream) {
        return Optional.ofNullable(postings.get(stream));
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
        List<Address> names = message.headers().destination().elements();
        if (names.size() > 1
                && names.stream()
                                .map(engine.catalog::pathOf)
                                .filter(this::leadsTo)
                                .distinct()
                                .count()
                        > 1) {
            throw ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION.because("Peer " + name
                    + " would take one message for two of its queues as a repeat. Send to each by itself.");
        }
        peer.port().check(new Post(nameOf(outgoing), message, Delivery.RECOVERABLE, false, false, null));
    }

    MessageQueueException noStreams(Queue outgoing) {
        return ErrorCode.MQ_ERROR_TRANSACTION_USAGE.because("A transactional message for '" + outgoing.address
                + "' needs a receipt from there. Set srmp in lanner.properties, or, if that queue is not"
                + " transactional, add it to peer." + name + ".nonTransactional.");
    }

    /** Turns a refusal by {@link #check} into an answer about a message that has been sent already. */
    static TransferBatch.Rejection rejection(TransferBatch.Transfer parcel, MessageQueueException unfit) {
        MessageClass messageClass = unfit.errorCode() == ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE
                ? MessageClass.NACK_MESSAGE_TOO_LARGE
                : MessageClass.NACK_BAD_DST_Q;
        return new TransferBatch.Rejection(parcel.index(), messageClass, String.valueOf(unfit.getMessage()));
    }

    private boolean leadsTo(Address path) {
        return Names.isSame(FormatName.parse(path.name()).location(), name);
    }
}
