package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.support.BriefLock;
import io.lanner.support.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine's one lock. With one, a unit of work that spans queues is atomic without any ordering of locks. Nothing
 * waits while holding it, and futures that clients hold are completed only after it is released.
 */
final class Guard {
    private final BriefLock lock = new BriefLock();
    private final Clock clock;
    private final SteadyClock steadyClock;
    private final Chute chute;
    private @Nullable List<Runnable> afterwards;
    private final Deque<Runnable> atEnd = new ArrayDeque<>();
    private final List<CompletableFuture<Void>> promises = new ArrayList<>();
    private boolean closed;

    Guard(Clock clock, Chute chute) {
        this.chute = chute;
        this.clock = clock;
        this.steadyClock = new SteadyClock(clock);
    }

    static MessageQueueException closed() {
        return new MessageQueueException(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The queue manager is closed.");
    }

    /** Returns the wall clock's time, for what is shown, sent or stored. */
    long nowMs() {
        return clock.nowMs();
    }

    /** Returns the time that whatever waits or expires goes by. */
    long steadyMs() {
        return steadyClock.nowMs();
    }

    /** Returns how far {@link #steadyMs} is ahead of {@link #nowMs}. */
    long steadyLeadMs() {
        return steadyClock.leadMs();
    }

    /** Serves a client's call. What it throws fails the future. */
    <T extends @Nullable Object> CompletableFuture<T> serve(Supplier<CompletableFuture<T>> call) {
        lock.lock();
        try {
            catchUp();
            return closed ? failedFuture(closed()) : call.get();
        } catch (RuntimeException e) {
            return failedFuture(e);
        } finally {
            unlock();
        }
    }

    /** Runs a task of the engine's own, unless it has been closed. */
    void run(Runnable task) {
        lock.lock();
        try {
            catchUp();
            if (!closed) {
                task.run();
            }
        } finally {
            unlock();
        }
    }

    void close(Runnable lastTask) {
        run(() -> {
            closed = true;
            lastTask.run();
        });
    }

    Clock.Alarm after(long delayMs, Runnable task) {
        return clock.after(delayMs, () -> run(task));
    }

    /** Carries on with long work in another hold of the lock, after those who wait for it have had their turn. */
    void soon(Runnable task) {
        after(lock.hasSleepers() ? 1 : 0, task);
    }

    /** Runs one of two tasks once the log has answered, and passes its answer on. */
    CompletableFuture<Void> whenLogged(CompletableFuture<Void> logged, Runnable stored, Runnable failed) {
        return logged.whenComplete((nothing, failure) -> run(failure == null ? stored : failed));
    }

    /** Has a task run under the lock once the outermost call is done, when no loop over the engine's state is under way. */
    void atEnd(Runnable task) {
        atEnd.add(task);
    }

    /** Returns a future for long work, which fails if the engine stops before the work completes it. */
    CompletableFuture<Void> promise() {
        CompletableFuture<Void> promise = new CompletableFuture<>();
        promises.removeIf(CompletableFuture::isDone);
        promises.add(promise);
        return promise;
    }

    void breakPromises(Throwable cause) {
        promises.forEach(promise -> afterwards(() -> promise.completeExceptionally(cause)));
        promises.clear();
    }

    /** Has a task run as soon as the lock is released. */
    void afterwards(Runnable task) {
        if (afterwards == null) {
            afterwards = new ArrayList<>();
        }
        afterwards.add(task);
    }

    /** Returns a future that completes as soon as the lock is released, for calls to other queue managers to follow. */
    CompletableFuture<Void> released() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        afterwards(() -> released.complete(null));
        return released;
    }

    /** Has a task run on the clock's thread, without the lock. */
    void elsewhere(Runnable task) {
        clock.after(0, task);
    }

    /** Whatever was sent before a call began is in its queue for that call. */
    private void catchUp() {
        if (!chute.isEmpty() && !closed && lock.isHeldOnce()) {
            chute.empty();
        }
    }

    private void unlock() {
        List<Runnable> tasks = null;
        try {
            if (lock.isHeldOnce()) {
                while (!atEnd.isEmpty()) {
                    atEnd.remove().run();
                }
                tasks = afterwards;
                afterwards = null;
            }
        } finally {
            lock.unlock();
        }
        if (tasks != null) {
            tasks.forEach(Runnable::run);
        }
    }
}
