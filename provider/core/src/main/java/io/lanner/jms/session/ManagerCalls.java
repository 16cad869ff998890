package io.lanner.jms.session;

import io.lanner.jms.message.Errors;
import io.lanner.spi.session.ManagerSession;
import jakarta.jms.JMSException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the queue manager's answers to one session's or connection's calls. A call waits out an outage, unless it is
 * being closed, stopped or interrupted: it then goes on only for as long as the manager answers. Thread-safe.
 */
final class ManagerCalls {
    private final ManagerSession managerSession;
    private final Predicate<Thread> isStopped;
    private final Map<Thread, CompletableFuture<?>> waiting = new ConcurrentHashMap<>();

    /** How many closes and stops wait for these calls. */
    private final AtomicInteger closers = new AtomicInteger();

    /** @param isStopped tells whether the connection has been stopped to make a thread end */
    ManagerCalls(ManagerSession managerSession, Predicate<Thread> isStopped) {
        this.managerSession = managerSession;
        this.isStopped = isStopped;
    }

    <T extends @Nullable Object> T await(CompletableFuture<T> call) throws JMSException {
        if (call.isDone()) {
            return Errors.await(call);
        }
        Thread thread = Thread.currentThread();
        waiting.put(thread, call);
        try {
            cancelIfUnwanted(thread, call);
            return call.get();
        } catch (InterruptedException e) {
            thread.interrupt();
            managerSession.cancelIfAway(call);
            return Errors.await(call);
        } catch (ExecutionException e) {
            return Errors.await(call);
        } finally {
            waiting.remove(thread);
        }
    }

    /** Has no call wait out an outage, now or later, until {@link #endClose}. */
    void beginClose() {
        closers.incrementAndGet();
        cancelUnwanted();
    }

    /** Ends a close that has left the session open, such as a consumer's. */
    void endClose() {
        closers.decrementAndGet();
    }

    /** Looks at the waiting calls again, as the connection has been stopped. */
    void cancelUnwanted() {
        waiting.forEach(this::cancelIfUnwanted);
    }

    private void cancelIfUnwanted(Thread thread, CompletableFuture<?> call) {
        if (closers.get() > 0 || isStopped.test(thread)) {
            managerSession.cancelIfAway(call);
        }
    }
}
