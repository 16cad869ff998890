package io.lanner.srmp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.MessageClass;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.transfer.EngineExecutor;
import io.lanner.spi.transfer.OutboundBatch;
import io.lanner.spi.transfer.PeerTransport;
import io.lanner.spi.transfer.TransferBatch.Rejection;
import io.lanner.srmp.format.Post;
import io.lanner.support.Backoff;
import io.lanner.support.Causes;
import io.lanner.support.Clock;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sending of a batch by SRMP, one post at a time. Only a receipt settles the messages of its stream. Any other can be put
 * off even if it may have arrived, as its id tells a repeat.
 */
final class SrmpTransmission implements PeerTransport.Transmission {

    private static final long FIRST_WAIT_MS = 2000;
    private static final long MAX_WAIT_MS = 30_000;
    private static final long SETTLING_MS = 5000;

    private final SrmpTransport transport;
    private final OutboundBatch batch;
    private final SrmpBatch posts;
    private final EngineExecutor executor;
    private final Runnable whenSettled;

    private final Backoff waits = new Backoff(FIRST_WAIT_MS, MAX_WAIT_MS);

    /** Null until the messages have been read. */
    private SrmpBatch.@Nullable Contents contents;

    private final Deque<SrmpBatch.Item> unposted = new ArrayDeque<>();
    private final Map<Integer, Rejection> rejections = new TreeMap<>();

    /** The highest number that the peer may have, and whether it may have had any before the post that is under way. */
    private long posted;

    private boolean repeats;

    /** The highest number that a receipt has named, and the highest that can have been accepted. */
    private long receipted;

    private long expected;

    /** The highest number that has been answered as taken, now and when this attempt began. */
    private long taken;

    private long takenBefore;

    private CompletableFuture<List<Rejection>> answer = new CompletableFuture<>();
    private Clock.@Nullable Alarm waiting;
    private boolean finished;
    private final CompletableFuture<Post.Answer> stored = new CompletableFuture<>();

    SrmpTransmission(
            SrmpTransport transport,
            OutboundBatch batch,
            SrmpBatch posts,
            EngineExecutor executor,
            Runnable whenSettled) {
        this.transport = transport;
        this.batch = batch;
        this.posts = posts;
        this.executor = executor;
        this.whenSettled = whenSettled;
        this.repeats = batch.mayBeRepeat();
        this.posted = repeats ? Long.MAX_VALUE : 0;
    }

    @Override
    public CompletableFuture<List<Rejection>> attempt(PeerTransport.Connection connection) {
        if (finished) {
            return answer;
        }
        takenBefore = taken;
        answer = new CompletableFuture<>();
        CompletableFuture<List<Rejection>> current = answer;
        then(transport.reach(), connected -> {
            if (contents == null) {
                then(posts.open(), this::opened);
            } else {
                postNext();
            }
        });
        return current;
    }

    @Override
    public boolean hasAdvanced() {
        return taken > takenBefore;
    }

    @Override
    public void settled() {
        whenSettled.run();
        executor.afterUnlock(() -> stored.complete(Post.Answer.TAKEN));
    }

    /** The last receipt is taken only once the batch is settled: after a restart, the peer need not send another. */
    CompletableFuture<Post.Answer> receipt(long ordinal) {
        if (ordinal > posted) {
            return completedFuture(new Post.Answer(Post.Verdict.REFUSED, "That message has not been posted."));
        }
        receipted = Math.max(receipted, ordinal);
        if (waiting != null && isSettled()) {
            waiting.cancel();
            waiting = null;
            finish();
        }
        if (receipted < expected) {
            return completedFuture(Post.Answer.TAKEN);
        }
        CompletableFuture<Post.Answer> late = new CompletableFuture<>();
        executor.scheduleLocked(
                SETTLING_MS,
                () -> executor.afterUnlock(() ->
                        late.complete(new Post.Answer(Post.Verdict.PUT_OFF, "The receipt has not been stored yet."))));
        return late.applyToEither(stored, Function.identity());
    }

    private void opened(SrmpBatch.Contents found) {
        contents = found;
        found.unfit().forEach(rejection -> rejections.put(rejection.index(), rejection));
        unposted.addAll(found.items());
        expected = found.lastOrdinal();
        postNext();
    }

    private void postNext() {
        while (!unposted.isEmpty() && isReceipted(unposted.element())) {
            unposted.remove();
        }
        if (unposted.isEmpty()) {
            awaitReceipt();
            return;
        }
        SrmpBatch.Item item = unposted.element();
        posted = Math.max(posted, item.ordinal());

        Post post = item.post().with(item.post().message().shifted(batch.clockStepMs(item.index())));
        then(transport.post(post), said -> answered(item, said));
    }

    /** Nothing that follows a refused message in its stream can be accepted, so that waits for another stream. */
    private void answered(SrmpBatch.Item item, Post.Answer said) {
        if (said.verdict() == Post.Verdict.PUT_OFF) {
            stop(new UnreachableException(said.reason(), null));
            return;
        }
        unposted.remove();
        if (said.verdict() != Post.Verdict.TAKEN) {
            boolean tooLarge = said.verdict() == Post.Verdict.TOO_LARGE;
            reject(item, tooLarge ? MessageClass.NACK_MESSAGE_TOO_LARGE : MessageClass.NACK_BAD_DST_Q, said.reason());
            expected = item.ordinal() == 0 ? expected : Math.min(expected, item.ordinal() - 1);
        } else if (item.ordinal() > expected) {
            String reason = "It refused an earlier message.";
            reject(item, null, reason);
            unposted.forEach(later -> reject(later, null, reason));
            unposted.clear();
        } else {
            taken = Math.max(taken, item.ordinal());
        }
        postNext();
    }

    /** A message that is refused when it is posted again may have arrived before, so its receipt gets time to come. */
    private boolean isSettled() {
        return receipted >= (repeats ? lastOrdinal() : expected);
    }

    private void awaitReceipt() {
        if (isSettled()) {
            finish();
            return;
        }
        waiting = executor.scheduleLocked(waits.nextMs(), () -> {
            if (waiting == null) {
                return;
            }
            waiting = null;
            if (receipted >= expected) {
                finish();
                return;
            }
            postStreamAgain();
            stop(new UnreachableException(
                    "No stream receipt has come. Check that " + posts.to().url()
                            + " is transactional, and that its machine" + " can post to "
                            + transport.ownSite(batch.destination()) + ".",
                    null));
        });
    }

    private void postStreamAgain() {
        expected = lastOrdinal();
        for (SrmpBatch.Item item : requireNonNull(contents).items()) {
            if (item.ordinal() != 0) {
                rejections.remove(item.index());
                unposted.add(item);
            }
        }
    }

    /** Ends an attempt early. Its messages stay in transit only if some of a stream may have arrived. */
    private void stop(Throwable cause) {
        if (posts.streams() && posted > 0) {
            repeats = true;
            CompletableFuture<List<Rejection>> current = answer;
            executor.afterUnlock(() -> current.completeExceptionally(cause));
            return;
        }
        String reason = String.valueOf(cause.getMessage());
        Collection<Integer> indexes = contents == null
                ? batch.indexes()
                : unposted.stream().map(SrmpBatch.Item::index).toList();
        indexes.forEach(index -> rejections.put(index, new Rejection(index, null, reason)));
        finish();
    }

    private void finish() {
        if (contents != null) {
            contents.items().stream().filter(this::isReceipted).forEach(item -> rejections.remove(item.index()));
        }
        finished = true;
        List<Rejection> notTaken = List.copyOf(rejections.values());
        CompletableFuture<List<Rejection>> current = answer;
        executor.afterUnlock(() -> current.complete(notTaken));
    }

    private void reject(SrmpBatch.Item item, @Nullable MessageClass messageClass, String reason) {
        rejections.put(item.index(), new Rejection(item.index(), messageClass, reason));
    }

    private boolean isReceipted(SrmpBatch.Item item) {
        return item.ordinal() != 0 && item.ordinal() <= receipted;
    }

    private long lastOrdinal() {
        return requireNonNull(contents).lastOrdinal();
    }

    private <T extends @Nullable Object> void then(CompletableFuture<T> step, Consumer<T> next) {
        var unused = step.whenComplete((result, failure) -> executor.run(() -> {
            if (failure == null) {
                next.accept(result);
            } else {
                stop(Causes.of(failure));
            }
        }));
    }
}
