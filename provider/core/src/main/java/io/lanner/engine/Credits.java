package io.lanner.engine;

import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.RemoteClient;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The room that one remote client has been promised, so that a burst of its sends need not each wait for an answer. A promise
 * is a small share of what is free, and no limit refuses what keeps within it.
 */
final class Credits {
    private static final long MAX_BYTES = 4 << 20;

    /** It takes this many senders at once, all with a promise, to pass a limit. */
    private static final int SHARES = 64;

    private static final int MAX_DESTINATIONS = 64;

    private static final class Promise {
        long bytes;
        long untilMs;
    }

    private final Engine engine;
    private final Map<Address, Promise> promises = new HashMap<>();

    Credits(Engine engine) {
        this.engine = engine;
    }

    /** Returns how many bytes may be sent from now on, in place of any earlier promise. */
    long promise(Address destination, Collection<Queue> queues, boolean transactional) {
        long nowMs = engine.guard.steadyMs();
        promises.values().removeIf(promise -> promise.untilMs <= nowMs);
        if (promises.size() >= MAX_DESTINATIONS && !promises.containsKey(destination)) {
            return 0;
        }
        long free = engine.memory.freeBytes();
        for (Queue queue : queues) {
            // Without a name, a message for another machine is refused if it has a response queue.
            boolean certain = queue.takes(transactional)
                    && (queue.outgoing == null || (engine.identity().hasName() && queue.srmpLink() == null));
            free = certain ? Math.min(free, engine.quotas.freeBytes(queue)) : 0;
        }
        long share = Math.max(0, free) / SHARES / Math.max(1, queues.size());
        long bytes = Math.min(share, Math.min(MAX_BYTES, engine.identity().maxMessageBytes()));
        // What is left of the last promise may be on its way.
        Promise promise = promises.computeIfAbsent(destination, first -> new Promise());
        promise.bytes = Math.max(promise.bytes, bytes);
        promise.untilMs = bytes > 0 ? nowMs + 4 * RemoteClient.CREDIT_LIFE.toMillis() : promise.untilMs;
        return bytes;
    }

    /** Uses promised room for a message, and tells whether there was enough. */
    boolean use(Address destination, Envelope message) {
        Promise promise = promises.isEmpty() ? null : promises.get(destination);
        if (promise == null || promise.bytes < message.size() || promise.untilMs <= engine.guard.steadyMs()) {
            return false;
        }
        promise.bytes -= message.size();
        return true;
    }
}
