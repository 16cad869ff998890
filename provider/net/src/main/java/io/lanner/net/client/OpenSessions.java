package io.lanner.net.client;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A client's sessions. One that its user has dropped without closing it is closed in time, as applications in a
 * container do that, and would otherwise reach the listener's limit. Thread-safe.
 */
final class OpenSessions {
    private static final class Entry extends WeakReference<RemoteSession> {
        final SessionState state;

        Entry(RemoteSession session, SessionState state, ReferenceQueue<RemoteSession> dropped) {
            super(session, dropped);
            this.state = state;
        }
    }

    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
    private final ReferenceQueue<RemoteSession> dropped = new ReferenceQueue<>();
    private final AtomicLong lastId = new AtomicLong();

    RemoteSession open(ReconnectingClient client, Function<SessionState, RemoteSession> constructor) {
        SessionState state = new SessionState(client, lastId.incrementAndGet());
        RemoteSession session = constructor.apply(state);
        entries.put(state.id, new Entry(session, state, dropped));
        for (Object gone = dropped.poll(); gone != null; gone = dropped.poll()) {
            var unused = ((Entry) gone).state.close();
        }
        return session;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void remove(SessionState session) {
        entries.remove(session.id);
    }

    void lose() {
        entries.values().forEach(entry -> entry.state.lose());
    }

    void failWatchers(MessageQueueException cause) {
        entries.values().forEach(entry -> entry.state.failWatcher(cause));
    }

    CompletableFuture<Void> restore(Connection connection) {
        return all(session -> session.restore(connection));
    }

    CompletableFuture<Void> closeAll() {
        return all(SessionState::close);
    }

    private CompletableFuture<Void> all(Function<SessionState, CompletableFuture<Void>> step) {
        return CompletableFuture.allOf(
                entries.values().stream().map(entry -> step.apply(entry.state)).toArray(CompletableFuture<?>[]::new));
    }
}
