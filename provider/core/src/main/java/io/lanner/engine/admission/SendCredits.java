package io.lanner.engine.admission;

import io.lanner.api.Names;
import io.lanner.engine.memory.MemoryHolder;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueSink;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.runtime.LocalIdentity;
import io.lanner.engine.storage.MemoryLimit;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.RemoteClient;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * The room that remote clients have been promised, so that a burst of their sends need not each wait for an answer. It is charged to
 * the quotas and to memory until it is used or given back, however late the sends are. A client relies on it only for a short
 * time, so waiting that out revokes it.
 */
public final class SendCredits {
    private static final long MAX_BYTES = 4 << 20;

    /** One promise is at most this part of what is free, and all together at most the second. */
    private static final int PART = 64;

    private static final int TOTAL_PART = 8;
    private static final int MAX_DESTINATIONS = 64;
    private static final long LIFE_MS = RemoteClient.CREDIT_LIFE.toMillis();

    /** What becomes of a send. */
    public enum Cover {
        /** The limits decide. */
        NONE,
        RESERVED,
        /** It returned before its queue's deletion did, and so went with that. */
        QUEUE_DELETED
    }

    /** What a session has one credit for. */
    public record Key(Address destination, boolean transactional) {
        /** A non-durable subscription has the log to fall back on for what a transaction sends. */
        boolean isInHeapOf(Queue queue) {
            return !transactional || queue.owner() != null;
        }
    }

    private final EngineLock lock;
    private final EngineClock clock;
    private final LocalIdentity identity;
    private final Quotas quotas;
    private final MemoryLimit memory;
    private final Set<Credit> live = new LinkedHashSet<>();

    /** What all of them have of the memory. */
    private long promisedBytes;

    /** Until then, no room is promised that a quota limits. */
    private long recalledUntilMs;

    public SendCredits(EngineLock lock, EngineClock clock, LocalIdentity identity, Quotas quotas, MemoryLimit memory) {
        this.lock = lock;
        this.clock = clock;
        this.identity = identity;
        this.quotas = quotas;
        this.memory = memory;
    }

    /** Opens the account of a session, given the holder of its uncommitted sends. */
    public Account open(MemoryHolder uncommitted) {
        return new Account(uncommitted);
    }

    /** Completes once no client relies on what it has been promised so far for a queue's family. */
    public CompletableFuture<Void> revoke(Queue queue) {
        return revoke(
                credit -> credit.queues.stream().anyMatch(each -> each.parent().equals(queue.parent())));
    }

    /** Does the same for a topic. */
    public CompletableFuture<Void> revoke(Address topic) {
        return revoke(credit -> credit.key.destination().isTopic()
                && Names.isSame(credit.key.destination().name(), topic.name()));
    }

    public CompletableFuture<Void> revokeAll() {
        return revoke(credit -> true);
    }

    /** Promises nothing under a quota until clients have had the time to give back what they have not used, and completes then. */
    public CompletableFuture<Void> recall() {
        recalledUntilMs = clock.steadyMs() + 2 * LIFE_MS;
        return after(2 * LIFE_MS);
    }

    private CompletableFuture<Void> revoke(Predicate<Credit> which) {
        long untilMs = live.stream()
                .filter(which)
                .mapToLong(credit -> credit.untilMs)
                .max()
                .orElse(0);
        long leftMs = untilMs == 0 ? 0 : untilMs - clock.steadyMs();
        return leftMs <= 0 ? Futures.done() : after(leftMs + 1);
    }

    private CompletableFuture<Void> after(long delayMs) {
        CompletableFuture<Void> done = lock.beginLongWork();
        lock.scheduleLocked(delayMs, () -> lock.afterUnlock(() -> done.complete(null)));
        return done;
    }

    /** Without a name, this manager refuses a message for another machine if that has a response queue. */
    private boolean takesEveryMessage(Queue queue) {
        QueueSink sink = queue.sink();
        return sink == null || (identity.get().hasName() && sink.traits().carriesEveryMessage());
    }

    /** One session's promises. */
    public final class Account {
        private final MemoryHolder uncommitted;
        private final Map<Key, Credit> credits = new HashMap<>();

        private Account(MemoryHolder uncommitted) {
            this.uncommitted = uncommitted;
        }

        public boolean isEmpty() {
            return credits.isEmpty();
        }

        /** Returns how many bytes may be sent from now on, in place of any earlier promise. */
        public long grant(Key key, Collection<Queue> queues) {
            Credit last = credits.get(key);
            if (last == null && credits.size() >= MAX_DESTINATIONS) {
                return 0;
            }
            // What is left of the last promise may be on its way.
            long leftBytes = last == null ? 0 : last.bytes;
            long lastUntilMs = last == null ? 0 : last.untilMs;
            giveBack(key);
            long share = freeBytes(key, queues) / PART / Math.max(1, queues.size());
            long bytes = Math.min(share, Math.min(MAX_BYTES, memory.maxMessageBytes()));
            if (bytes > 0 || last != null) {
                long untilMs = bytes > 0 ? clock.steadyMs() + LIFE_MS : lastUntilMs;
                Credit credit = new Credit(key, List.copyOf(queues), uncommitted, untilMs);
                credit.add(Math.max(leftBytes, bytes));
                credits.put(key, credit);
                live.add(credit);
            }
            return bytes;
        }

        /** Frees promised room for a message, and tells whether there was enough. */
        public Cover use(Key key, Envelope message) {
            Credit credit = credits.get(key);
            if (credit == null) {
                return Cover.NONE;
            }
            long wanted = RemoteClient.creditFor(message);
            boolean enough = wanted <= credit.bytes;
            credit.add(-Math.min(wanted, credit.bytes));
            if (!enough) {
                return Cover.NONE;
            }
            boolean deleted = !key.destination().isTopic()
                    && credit.queues.size() == 1
                    && !credit.queues.get(0).takesCommits();
            return deleted ? Cover.QUEUE_DELETED : Cover.RESERVED;
        }

        public void giveBack(Key key) {
            Credit credit = credits.remove(key);
            if (credit != null) {
                credit.add(-credit.bytes);
                live.remove(credit);
            }
        }

        public void close() {
            List.copyOf(credits.keySet()).forEach(this::giveBack);
        }

        private long freeBytes(Key key, Collection<Queue> queues) {
            // Nothing could be set aside for a subscription that is made meanwhile.
            boolean noQuota = key.destination().isTopic() || clock.steadyMs() < recalledUntilMs;
            if (noQuota && quotas.limitsAll()) {
                return 0;
            }
            long memoryBytes = key.transactional() ? uncommitted.roomBytes() : memory.freeExpressBytes();
            long quotaBytes = Long.MAX_VALUE;
            for (Queue queue : queues) {
                if (!queue.takes(key.transactional())
                        || !takesEveryMessage(queue)
                        || (noQuota && quotas.limits(queue))) {
                    return 0;
                }
                quotaBytes = Math.min(quotaBytes, quotas.freeBytes(queue, TOTAL_PART));
                memoryBytes = Math.min(memoryBytes, memory.backlogOf(queue).roomBytes());
                if (key.isInHeapOf(queue)) {
                    memoryBytes = Math.min(memoryBytes, memory.expressOf(queue).roomBytes());
                }
            }
            return Math.max(0, Math.min(quotaBytes, memoryBytes - (TOTAL_PART - 1) * promisedBytes));
        }
    }

    private final class Credit {
        private final Key key;
        private final List<Queue> queues;
        private final MemoryHolder uncommitted;

        /** When its client has certainly stopped relying on it. */
        private final long untilMs;

        private long bytes;

        Credit(Key key, List<Queue> queues, MemoryHolder uncommitted, long untilMs) {
            this.key = key;
            this.queues = queues;
            this.uncommitted = uncommitted;
            this.untilMs = untilMs;
        }

        void add(long more) {
            bytes += more;
            promisedBytes += more * queues.size();
            if (key.transactional()) {
                uncommitted.add(more);
            }
            for (Queue queue : queues) {
                quotas.promise(queue, more);
                if (key.isInHeapOf(queue)) {
                    memory.expressOf(queue).add(more);
                }
            }
        }
    }
}
