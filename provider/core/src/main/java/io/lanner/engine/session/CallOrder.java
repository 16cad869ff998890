package io.lanner.engine.session;

import io.lanner.engine.auth.Caller;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Keeps a session's calls from passing earlier ones with the same key, which may have to wait. The lock guards it. */
final class CallOrder<K> {
    private final EngineLock lock;
    private final Caller caller;

    /** For each key with calls that wait, what completes when all of them have ended. */
    private final Map<K, CompletableFuture<Void>> waiting = new HashMap<>();

    CallOrder(EngineLock lock, Caller caller) {
        this.lock = lock;
        this.caller = caller;
    }

    /** Makes a call once those before it have ended. Later ones wait for it only if it has to wait for those. */
    <T> CompletableFuture<T> after(K key, Supplier<CompletableFuture<T>> call) {
        CompletableFuture<Void> turn = waiting.get(key);
        return turn == null
                ? call.get()
                : add(key, turn.thenCompose(ended -> lock.serveAlways(() -> caller.serve(call))));
    }

    /** Does the same for a call that may have to wait by itself. */
    <T> CompletableFuture<T> inOrder(K key, Supplier<CompletableFuture<T>> call) {
        return waiting.containsKey(key) ? after(key, call) : add(key, call.get());
    }

    /** Has later calls wait for one that has been begun. */
    <T> CompletableFuture<T> add(K key, CompletableFuture<T> call) {
        if (call.isDone()) {
            return call;
        }
        CompletableFuture<Void> earlier = waiting.getOrDefault(key, Futures.done());
        CompletableFuture<Void> ended = new CompletableFuture<>();
        waiting.put(key, ended);
        return call.whenComplete((result, failure) -> Futures.forget(earlier.thenRun(() -> {
            lock.run(() -> waiting.remove(key, ended));
            // On another thread, or a long line of calls would nest until the stack overflowed.
            lock.runUnlocked(() -> ended.complete(null));
        })));
    }
}
