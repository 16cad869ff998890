package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.MessageClass;
import io.lanner.spi.Address;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import io.lanner.spi.MsmqProperties;
import io.lanner.spi.Post;
import io.lanner.spi.SrmpPort;
import io.lanner.spi.StreamMark;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Takes what other machines post by SRMP, each message once. What tells a repeat is stored with the message. */
final class Posts implements SrmpPort {
    /** The note that a post has been taken. */
    interface Mark {
        /** Adds it to the change that stores a message, or that would if the message were durable. */
        void write(Change change, boolean messageIsStored);

        void written();
    }

    /** Posts with the same key are decided one after another. */
    private record Key(Address queue, Object idOrStream) {}

    final SeenIds seenIds;
    final IncomingStreams streams;

    private final Engine engine;
    private final Map<Key, CompletableFuture<Void>> writing = new HashMap<>();

    Posts(Engine engine) {
        this.engine = engine;
        this.seenIds = new SeenIds(engine);
        this.streams = new IncomingStreams(engine);
    }

    @Override
    public CompletableFuture<Post.Answer> post(Post post) {
        Headers headers = post.message().headers();
        return engine.guard.serve(() -> {
            Optional<StreamMark> receipt = StreamMark.in(headers.properties());
            receipt.ifPresent(mark -> receipt(mark, headers));
            return receipt.isPresent() ? completedFuture(Post.Answer.TAKEN) : take(post, headers);
        });
    }

    /** A final receipt changes nothing, since a message leaves its outgoing queue with the first. */
    private void receipt(StreamMark mark, Headers headers) {
        if (MsmqProperties.messageClass(headers.properties()) == MessageClass.ORDER_ACK) {
            engine.routes.srmpLinks().forEach(link -> link.receipt(mark));
        }
    }

    private CompletableFuture<Post.Answer> take(Post post, Headers headers) {
        Address path = Address.of(post.to().asLocalPath());
        Post.Place place = post.place();
        Key key = new Key(path, place != null ? place.stream() : headers.id());
        CompletableFuture<Void> earlier = writing.get(key);
        if (earlier != null) {
            return earlier.thenComposeAsync(ended -> post(post), engine.guard::elsewhere);
        }
        // A repeat is told before anything is refused, or a message that has arrived could become a dead letter too.
        Optional<Mark> mark = place != null ? streams.next(path, place) : seenIds.next(path, headers.id());
        if (mark.isEmpty() && (place == null || streams.knows(path, place))) {
            return completedFuture(Post.Answer.TAKEN);
        }
        Optional<Queue> queue = engine.catalog.find(path).filter(Queue::isOpenToSrmp);
        if (queue.isEmpty()) {
            return completedFuture(closed(path));
        }
        Envelope message = place == null ? post.message() : streams.marked(path, place, post.message());
        PostedMessage posted = new PostedMessage(engine, queue.get(), post, message);
        Post.Answer answer = posted.judge();
        if (answer.verdict() != Post.Verdict.TAKEN || mark.isEmpty()) {
            return completedFuture(answer);
        }
        return commit(key, posted.admit(), mark.get()).thenApply(stored -> answer);
    }

    /** A stranger is not told whether it exists. */
    static Post.Answer closed(Address path) {
        return new Post.Answer(
                Post.Verdict.REFUSED,
                "There is no queue '" + path + "' that is open to SRMP. Its property srmp must be true.");
    }

    private CompletableFuture<Void> commit(Key key, Unit unit, Mark mark) {
        Change change = new Change();
        mark.write(change, unit.isStored());
        CompletableFuture<Void> written = new CompletableFuture<>();
        if (!key.idOrStream().equals(Post.NO_ID)) {
            writing.put(key, written);
        }
        Runnable ended = () -> {
            writing.remove(key);
            engine.guard.afterwards(() -> written.complete(null));
        };
        Runnable stored = () -> {
            ended.run();
            mark.written();
            engine.ledger.apply(unit);
        };
        Runnable failed = () -> {
            ended.run();
            engine.ledger.rollback(unit);
        };
        return engine.ledger.commit(unit, change, stored, failed);
    }
}
