package io.lanner.net;

import io.lanner.api.MessageQueueException;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A link's ports. One that its user has dropped without closing it is closed in time, as applications in a container
 * do that, and would otherwise reach the listener's limit. Thread-safe.
 */
final class OpenPorts {
    private static final class Entry extends WeakReference<RemotePort> {
        final PortState state;

        Entry(RemotePort port, PortState state, ReferenceQueue<RemotePort> dropped) {
            super(port, dropped);
            this.state = state;
        }
    }

    private final Map<Long, Entry> entries = new ConcurrentHashMap<>();
    private final ReferenceQueue<RemotePort> dropped = new ReferenceQueue<>();
    private final AtomicLong lastId = new AtomicLong();

    RemotePort open(Link link, Function<PortState, RemotePort> constructor) {
        PortState state = new PortState(link, lastId.incrementAndGet());
        RemotePort port = constructor.apply(state);
        entries.put(state.id, new Entry(port, state, dropped));
        for (Object gone = dropped.poll(); gone != null; gone = dropped.poll()) {
            var unused = ((Entry) gone).state.close();
        }
        return port;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void remove(PortState port) {
        entries.remove(port.id);
    }

    void lose(MessageQueueException cause, boolean tell) {
        for (Entry entry : entries.values()) {
            entry.state.lose();
            if (tell) {
                entry.state.alarm(cause);
            }
        }
    }

    CompletableFuture<Void> restore(Connection connection) {
        return all(port -> port.restore(connection));
    }

    CompletableFuture<Void> closeAll() {
        return all(PortState::close);
    }

    private CompletableFuture<Void> all(Function<PortState, CompletableFuture<Void>> step) {
        return CompletableFuture.allOf(
                entries.values().stream().map(entry -> step.apply(entry.state)).toArray(CompletableFuture<?>[]::new));
    }
}
