package io.lanner.engine.admission;

import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueSink;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.LocalIdentity;
import io.lanner.engine.storage.MemoryLimit;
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
public final class SendCredits {
    private static final long MAX_BYTES = 4 << 20;

    /** It takes this many senders at once, all with a promise, to pass a limit. */
    private static final int SHARES = 64;

    private static final int MAX_DESTINATIONS = 64;

    private static final class Credit {
        private long bytes;
        private long untilMs;
    }

    private final EngineClock clock;
    private final LocalIdentity identity;
    private final Quotas quotas;
    private final MemoryLimit memory;
    private final Map<Address, Credit> credits = new HashMap<>();

    public SendCredits(EngineClock clock, LocalIdentity identity, Quotas quotas, MemoryLimit memory) {
        this.clock = clock;
        this.identity = identity;
        this.quotas = quotas;
        this.memory = memory;
    }

    /** Returns how many bytes may be sent from now on, in place of any earlier promise. */
    public long grant(Address destination, Collection<Queue> queues, boolean transactional) {
        long nowMs = clock.steadyMs();
        credits.values().removeIf(credit -> credit.untilMs <= nowMs);
        if (credits.size() >= MAX_DESTINATIONS && !credits.containsKey(destination)) {
            return 0;
        }
        long free = memory.freeBytes();
        for (Queue queue : queues) {
            free = queue.takes(transactional) && takesEveryMessage(queue) ? Math.min(free, quotas.freeBytes(queue)) : 0;
        }
        long share = Math.max(0, free) / SHARES / Math.max(1, queues.size());
        long bytes = Math.min(share, Math.min(MAX_BYTES, memory.maxMessageBytes()));
        // What is left of the last promise may be on its way.
        Credit credit = credits.computeIfAbsent(destination, first -> new Credit());
        credit.bytes = Math.max(credit.bytes, bytes);
        credit.untilMs = bytes > 0 ? nowMs + 4 * RemoteClient.CREDIT_LIFE.toMillis() : credit.untilMs;
        return bytes;
    }

    /** Uses promised room for a message, and tells whether there was enough. */
    public boolean use(Address destination, Envelope message) {
        Credit credit = credits.isEmpty() ? null : credits.get(destination);
        if (credit == null || credit.bytes < message.size() || credit.untilMs <= clock.steadyMs()) {
            return false;
        }
        credit.bytes -= message.size();
        return true;
    }

    /** Without a name, this manager refuses a message for another machine if that has a response queue. */
    private boolean takesEveryMessage(Queue queue) {
        QueueSink sink = queue.sink();
        return sink == null || (identity.get().hasName() && sink.traits().carriesEveryMessage());
    }
}
