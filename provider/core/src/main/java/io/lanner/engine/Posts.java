package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.transfer.Post;
import io.lanner.spi.transfer.SrmpPort;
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
    private final KeyedCommits<Key> commits;

    Posts(Engine engine) {
        this.engine = engine;
        this.commits = new KeyedCommits<>(engine);
        this.seenIds = new SeenIds(engine);
        this.streams = new IncomingStreams(engine);
    }

    @Override
    public CompletableFuture<Post.Answer> post(Post post) {
        Headers headers = post.message().headers();
        return engine.guard.serve(
                () -> StreamMark.in(headers.properties()).map(this::receipt).orElseGet(() -> take(post, headers)));
    }

    /** A final receipt says no more than any other, since a message leaves its outgoing queue with the first. */
    private CompletableFuture<Post.Answer> receipt(StreamMark last) {
        return engine.routes
                .srmpLinks()
                .flatMap(link -> link.postingOf(last.stream()).stream())
                .findAny()
                .map(posting -> posting.receipt(last.ordinal()))
                .orElse(completedFuture(Post.Answer.TAKEN));
    }

    private CompletableFuture<Post.Answer> take(Post post, Headers headers) {
        Address path = Address.of(post.to().asLocalPath());
        Post.Place place = post.place();
        Key key = new Key(path, place != null ? place.stream() : headers.id());
        Optional<CompletableFuture<Void>> earlier = commits.underWay(key);
        if (earlier.isPresent()) {
            return earlier.get().thenComposeAsync(ended -> post(post), engine.guard::elsewhere);
        }
        // A repeat is told before anything is refused, or a message that has arrived could become a dead letter too.
        Optional<Mark> mark = place != null ? streams.next(path, place) : seenIds.next(path, headers.id());
        if (mark.isEmpty() && (place == null || streams.knows(path, place))) {
            return completedFuture(Post.Answer.TAKEN);
        }
        Optional<Queue> queue = engine.catalog.findOpenToSrmp(path);
        if (queue.isEmpty()) {
            return completedFuture(closed(path));
        }
        PostedMessage posted =
                new PostedMessage(engine, queue.get(), post, headers, streams.markForFinalReceipt(path, post));
        Post.Answer answer = posted.judge();
        if (answer.verdict() != Post.Verdict.TAKEN) {
            return completedFuture(answer);
        }
        if (mark.isEmpty()) {
            return completedFuture(outOfOrder(requireNonNull(place)));
        }
        return commit(key, posted.admit(), mark.get()).thenApply(stored -> answer);
    }

    /** The specification has it ignored. Its sender keeps it, as no receipt covers it. */
    private static Post.Answer outOfOrder(Post.Place place) {
        return new Post.Answer(
                Post.Verdict.TAKEN,
                "Message " + place.current() + " of stream " + place.stream()
                        + " is ignored, as the one before it has not been taken here.");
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
        boolean canRepeat = !key.idOrStream().equals(Post.NO_ID);
        return commits.commit(canRepeat ? key : null, unit, change, mark::written);
    }
}
