package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the engine knows of its clients as a whole: the ids in use, their problems, and who wants to hear of a failure. */
final class Clients {
    private static final int EXCLUSIVE = -1;

    final ClientProblems problems = new ClientProblems();

    private final Guard guard;

    /** How many clients have each id, or {@link #EXCLUSIVE}. */
    private final Map<String, Integer> ids = new HashMap<>();

    private final Map<User.Ending, CompletableFuture<Void>> watchers = new HashMap<>();
    private volatile @Nullable Throwable failure;

    Clients(Guard guard) {
        this.guard = guard;
    }

    void takeId(String id, boolean exclusive) {
        int users = ids.getOrDefault(id, 0);
        if (users == EXCLUSIVE || (users > 0 && exclusive)) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_SHARING_VIOLATION,
                    "Another connection has the client id '" + id + "'. Close it, or choose another id.");
        }
        ids.put(id, exclusive ? EXCLUSIVE : users + 1);
    }

    CompletableFuture<Void> watch(User.Ending client) {
        return failure != null
                ? failedFuture(failure)
                : watchers.computeIfAbsent(client, watcher -> new CompletableFuture<>());
    }

    /** Needs no guard. */
    boolean haveFailed() {
        return failure != null;
    }

    void failed(Throwable cause) {
        failure = cause;
        watchers.values().forEach(watch -> guard.afterwards(() -> watch.completeExceptionally(cause)));
        watchers.clear();
    }

    /** Tells one watcher that the manager has ended it. */
    void tell(User.Ending client, Throwable cause) {
        CompletableFuture<Void> watch = watchers.remove(client);
        if (watch != null) {
            guard.afterwards(() -> watch.completeExceptionally(cause));
        }
    }

    void closed(Client client) {
        ids.computeIfPresent(client.clientId(), (id, users) -> users > 1 ? users - 1 : null);
        watchers.remove(client);
        problems.withdraw(client);
    }
}
