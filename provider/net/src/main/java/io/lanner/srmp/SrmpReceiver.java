package io.lanner.srmp;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.FormatName;
import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.Deduplication;
import io.lanner.spi.transfer.Inbound;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.srmp.format.Post;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands what other machines post to the queue manager, and a stream's receipt to the transmission that waits for it. Thread-safe. */
final class SrmpReceiver {
    /** SRMP has no login, so only the queues that say so take it. A stranger is not told whether another exists. */
    static final Inbound.Access ACCESS = new Inbound.Access() {
        @Override
        public boolean opens(QueueProperties queue) {
            return queue.srmp();
        }

        @Override
        public String whyClosed(Address queue) {
            return "There is no queue '" + queue + "' that is open to SRMP. Its property srmp must be true.";
        }
    };

    private final Supplier<Inbound> inbound;
    private final Collection<SrmpTransport> transports;

    SrmpReceiver(Supplier<Inbound> inbound, Collection<SrmpTransport> transports) {
        this.inbound = inbound;
        this.transports = transports;
    }

    /** Fails if it is not known what became of the post. A durable message that is taken is on disk. */
    CompletableFuture<Post.Answer> post(Post post) {
        return completedFuture(post).thenCompose(posted -> {
            // A manager that is not running must not say that it has taken a receipt.
            Inbound running = inbound.get();
            Headers headers = post.message().headers();
            return StreamMark.in(headers.properties())
                    .map(this::receipt)
                    .orElseGet(() -> take(running, post, headers.id()));
        });
    }

    /** A final receipt says no more than any other, since a message leaves its outgoing queue with the first. */
    private CompletableFuture<Post.Answer> receipt(StreamMark last) {
        // A transport knows its streams only once its manager has started, and the leader may have changed since the
        // caller asked. So the transports are read first. If a manager runs after that, each is that one's or closed.
        List<SrmpTransport> known = List.copyOf(transports);
        var unused = inbound.get();
        CompletableFuture<Post.Answer> answer = completedFuture(Post.Answer.TAKEN);
        for (SrmpTransport transport : known) {
            answer = answer.thenCombine(
                    transport.receipt(last), (others, its) -> its.equals(Post.Answer.TAKEN) ? others : its);
        }
        return answer;
    }

    private static CompletableFuture<Post.Answer> take(Inbound running, Post post, MessageId id) {
        Address queue = Address.of(post.to().asLocalPath());
        Post.Place place = post.place();
        boolean transactional = place != null;
        TransferBatch.Transfer transfer = new TransferBatch.Transfer(
                0,
                queue.name(),
                post.message(),
                (int) post.message().size(),
                post.delivery(),
                transactional,
                transactional && post.firstInTransaction(),
                transactional && post.lastInTransaction(),
                0,
                0);
        return running.accept(List.of(transfer), deduplication(queue, place, id))
                .thenApply(outcome -> answer(outcome, place));
    }

    private static Deduplication deduplication(Address queue, Post.@Nullable Place place, MessageId id) {
        if (place == null) {
            return id.equals(Post.NO_ID) ? new Deduplication.None() : new Deduplication.ById(queue, id);
        }
        FormatName receiptsTo = place.receiptsTo();
        return new Deduplication.BySequence(
                queue,
                place.stream(),
                place.current(),
                place.previous(),
                receiptsTo == null ? null : Address.of(receiptsTo));
    }

    private static Post.Answer answer(Inbound.Outcome outcome, Post.@Nullable Place place) {
        if (!outcome.rejections().isEmpty()) {
            TransferBatch.Rejection rejection = outcome.rejections().get(0);
            return new Post.Answer(
                    rejection.messageClass() == null ? Post.Verdict.PUT_OFF : Post.Verdict.REFUSED, rejection.reason());
        }
        if (outcome.inOrder() || place == null) {
            return Post.Answer.TAKEN;
        }
        // The specification has it ignored. Its sender keeps it, as no receipt covers it.
        return new Post.Answer(
                Post.Verdict.TAKEN,
                "Message " + place.current() + " of stream " + place.stream()
                        + " is ignored, as the one before it has not been taken here.");
    }
}
