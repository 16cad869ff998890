package io.lanner.cluster.replica;

import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.support.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The changes that wait for the next batch. Any thread adds to it without blocking, and its monitor guards it. */
final class ReplicationQueue {
    /** A change, and the future that confirms it, unless no one waits for that. */
    record Request(Change change, @Nullable CompletableFuture<Void> done) {
        long bytes() {
            return change.steps().stream().mapToLong(Change.Step::length).sum();
        }

        void end(@Nullable Throwable failure) {
            if (done != null && failure == null) {
                done.complete(null);
            } else if (done != null) {
                done.completeExceptionally(failure);
            }
        }
    }

    /** A delete that no one waits for would otherwise make the send that follows it wait for two batches. */
    private static final Duration LINGER = Duration.ofMillis(10);

    /** Senders that have just been confirmed are back within this, and a batch costs far more than a change does. */
    private static final Duration GROUP_COMMIT_DELAY = Duration.ofMillis(1);

    private final Deque<Request> requests = new ArrayDeque<>();
    private int awaited;
    private int expected = 1;
    private boolean closing;
    private @Nullable MessageQueueException refusal;

    /** Takes a request, or returns why not. */
    synchronized Optional<MessageQueueException> add(Request request) {
        if (refusal != null) {
            return Optional.of(refusal);
        }
        requests.add(request);
        awaited += request.done() == null ? 0 : 1;
        if (requests.size() == 1 || (request.done() != null && (awaited == 1 || awaited == expected))) {
            notifyAll();
        }
        return Optional.empty();
    }

    /** Waits for about an entry's worth of requests, or a single larger one. Returns none once it is closed and empty. */
    synchronized List<Request> take() {
        Threads.waitUntil(this, () -> closing || !requests.isEmpty());
        Threads.waitUntil(this, () -> closing || awaited > 0, LINGER);
        Threads.waitUntil(this, () -> closing || awaited == 0 || awaited >= expected, GROUP_COMMIT_DELAY);
        List<Request> batch = new ArrayList<>();
        expected = 0;
        for (long bytes = 0; !requests.isEmpty() && bytes < EntryWriter.MAX_BYTES; ) {
            Request request = requests.remove();
            batch.add(request);
            bytes += request.bytes();
            expected += request.done() == null ? 0 : 1;
        }
        awaited -= expected;
        return batch;
    }

    /** Hears that the last batch is committed, before its senders do. */
    synchronized void committed() {
        expected += awaited;
    }

    synchronized void close() {
        closing = true;
        notifyAll();
    }

    /** Takes no more, and returns the requests that will never be written. */
    synchronized List<Request> stop(MessageQueueException reason) {
        refusal = reason;
        return List.copyOf(requests);
    }
}
