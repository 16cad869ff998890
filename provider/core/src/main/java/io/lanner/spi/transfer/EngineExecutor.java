package io.lanner.spi.transfer;

import io.lanner.support.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs tasks in step with a queue manager: one at a time, under its lock, and by its clock. Nothing may block under that lock. */
public interface EngineExecutor {
    /** Makes a call under the lock. What it throws fails the future, and so does a manager that is closed. */
    <T extends @Nullable Object> CompletableFuture<T> serve(Supplier<CompletableFuture<T>> call);

    /** Runs a task under the lock, unless the manager is closed. */
    void run(Runnable task);

    /** Does the same after a delay. */
    Clock.Alarm scheduleLocked(long delayMs, Runnable task);

    /** Has a task run as soon as the caller releases the lock. */
    void afterUnlock(Runnable task);

    /** Has a task run on the clock's thread, without the lock. */
    void runUnlocked(Runnable task);

    /** Returns a future that completes as soon as the caller releases the lock, for calls to other machines to follow. */
    default CompletableFuture<Void> unlocked() {
        CompletableFuture<Void> unlocked = new CompletableFuture<>();
        afterUnlock(() -> unlocked.complete(null));
        return unlocked;
    }
}
