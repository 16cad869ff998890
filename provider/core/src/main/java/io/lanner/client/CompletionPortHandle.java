package io.lanner.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.Completion;
import io.lanner.api.CompletionPort;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A completion port: the reads that are ready, each settled by the thread that takes it. */
final class CompletionPortHandle implements CompletionPort {
    private record Ready(PendingRead read, Object key) {}

    private final Consumer<CompletionPort> afterClose;
    private final Set<PendingRead> pending = new HashSet<>();
    private final Deque<Ready> ready = new ArrayDeque<>();
    private boolean closed;

    CompletionPortHandle(Consumer<CompletionPort> afterClose) {
        this.afterClose = afterClose;
    }

    void add(PendingRead read, Object key) {
        if (!remember(read)) {
            read.cancel();
            throw Answers.closed("completion port");
        }
        read.start(() -> offer(new Ready(read, key)));
    }

    @Override
    public Optional<Completion> take() throws InterruptedException {
        return poll(Duration.ofNanos(Long.MAX_VALUE));
    }

    @Override
    public Optional<Completion> poll(Duration timeout) throws InterruptedException {
        long deadlineNs = System.nanoTime() + NANOSECONDS.convert(timeout);
        for (Ready next = next(deadlineNs); next != null; next = next(deadlineNs)) {
            Optional<Completion> completion = next.read().settle(next.key());
            if (completion.isPresent()) {
                forget(next.read());
                return completion;
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        List<PendingRead> reads;
        synchronized (this) {
            closed = true;
            reads = List.copyOf(pending);
            pending.clear();
            ready.clear();
            notifyAll();
        }
        reads.forEach(PendingRead::cancelOrAwait);
        afterClose.accept(this);
    }

    private synchronized boolean remember(PendingRead read) {
        return !closed && pending.add(read);
    }

    private synchronized void forget(PendingRead read) {
        pending.remove(read);
    }

    private synchronized void offer(Ready read) {
        if (!closed) {
            ready.add(read);
            notifyAll();
        }
    }

    private synchronized @Nullable Ready next(long deadlineNs) throws InterruptedException {
        while (ready.isEmpty() && !closed && deadlineNs - System.nanoTime() > 0) {
            NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
        }
        return ready.poll();
    }
}
