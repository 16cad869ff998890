package io.lanner.engine;

import io.lanner.log.Change;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Commits what arrives, and holds back others with the same key: only its outcome tells whether those are repeats. */
final class KeyedCommits<K> {
    private final Engine engine;
    private final Map<K, CompletableFuture<Void>> writing = new HashMap<>();

    KeyedCommits(Engine engine) {
        this.engine = engine;
    }

    /** Returns the end of a key's commit, if one is under way. It completes outside the guard, and never fails. */
    Optional<CompletableFuture<Void>> underWay(K key) {
        return Optional.ofNullable(writing.get(key));
    }

    /**
     * Commits a unit, and rolls it back if the log refuses.
     *
     * @param key null to hold nothing back
     * @param remember notes, once the change is stored, what tells a repeat
     */
    CompletableFuture<Void> commit(@Nullable K key, Unit unit, Change change, Runnable remember) {
        CompletableFuture<Void> written = new CompletableFuture<>();
        if (key != null) {
            writing.put(key, written);
        }
        Runnable ended = () -> {
            writing.remove(key);
            engine.guard.afterwards(() -> written.complete(null));
        };
        Runnable stored = () -> {
            ended.run();
            remember.run();
            engine.ledger.apply(unit);
        };
        Runnable failed = () -> {
            ended.run();
            engine.ledger.rollback(unit);
        };
        return engine.ledger.commit(unit, change, stored, failed);
    }
}
