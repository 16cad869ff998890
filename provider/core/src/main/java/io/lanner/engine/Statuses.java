package io.lanner.engine;

import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueProperties;
import io.lanner.spi.admin.QueueStatus;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Works out what queues are doing. */
final class Statuses {
    /** A queue this near its quota refuses all but small messages. */
    private static final double NEARLY_FULL = 0.95;

    /** A consumer that has kept a group for this long may well have stopped receiving. */
    private static final long LONG_KEPT_MS = 10_000;

    private final Engine engine;
    private final Set<Queue> inDoubt;

    Statuses(Engine engine) {
        this.engine = engine;
        this.inDoubt = engine.branches.queuesInDoubt();
    }

    QueueStatus of(Queue queue) {
        QueueStatus.Kind kind = kindOf(queue);
        return new QueueStatus(
                queue.address.name(),
                kind,
                stateOf(queue, kind),
                new QueueStatus.Counts(
                        queue.messages,
                        queue.backlog.size() + queue.damaged.size(),
                        queue.delayed.size(),
                        queue.retries.size(),
                        queue.deadLetters),
                queue.account().chargedBytes,
                queue.account().settings.quotaKb,
                queue.receivers,
                oldestMs(queue),
                queue.arrived,
                queue.departures());
    }

    /** Tells of the damaged messages that have been come upon in the queues that a user may know of. */
    static Stream<String> damageWarnings(List<Queue> queues, Rights rights) {
        return queues.stream()
                .flatMap(queue -> queue.family().stream())
                .filter(queue -> !queue.damaged.isEmpty() && rights.sees(queue))
                .map(queue -> "'" + queue.address + "' has messages that are damaged on disk and cannot be delivered: "
                        + queue.damaged.size() + ", of which the first has the id " + queue.damaged.atOrAfter(0)
                        + ". Check the disk, and remove them with 'lanner.jar message delete'.");
    }

    private static QueueStatus.Kind kindOf(Queue queue) {
        if (!queue.stored) {
            return QueueStatus.Kind.TEMPORARY;
        }
        if (queue.outgoing != null) {
            return QueueStatus.Kind.OUTGOING;
        }
        if (queue.subscription != null) {
            return QueueStatus.Kind.SUBSCRIPTION;
        }
        if (queue.isReadOnly()) {
            return queue.holdsJournal() ? QueueStatus.Kind.JOURNAL : QueueStatus.Kind.DEAD_LETTERS;
        }
        return queue.isSubqueue() ? QueueStatus.Kind.SUBQUEUE : QueueStatus.Kind.QUEUE;
    }

    private QueueStatus.State stateOf(Queue queue, QueueStatus.Kind kind) {
        if (queue.outgoing != null) {
            return switch (queue.outgoing.describe().state()) {
                case PAUSED -> QueueStatus.State.PAUSED;
                case WAITING -> queue.messages > 0 ? QueueStatus.State.UNREACHABLE : QueueStatus.State.OK;
                case CONNECTED -> QueueStatus.State.OK;
            };
        }
        // Journals, subqueues and dead letters are there to be looked at, and need no consumer.
        boolean isForConsumers = !queue.isReadOnly() && kind != QueueStatus.Kind.SUBQUEUE;
        boolean hasWork = isForConsumers && queue.messages > queue.deadLetters;
        if (queue.settings.paused) {
            return QueueStatus.State.PAUSED;
        } else if (queue.outages.isAnyOn() && queue.messages > 0 && queue.receivers > 0) {
            return QueueStatus.State.FAILING;
        } else if (hasWork && queue.receivers == 0 && !(queue.backlog.isEmpty() && queue.retries.isEmpty())) {
            return QueueStatus.State.NO_CONSUMER;
        } else if (queue.keepsOrder() && !queue.retries.isEmpty()) {
            return QueueStatus.State.BLOCKED;
        } else if (isNearlyFull(queue.account())) {
            return QueueStatus.State.FULL;
        } else if (inDoubt.contains(queue)) {
            return QueueStatus.State.IN_DOUBT;
        }
        boolean allConsumersIdle =
                queue.receivers > 0 && (queue.waiters.size() >= queue.receivers || waitsForKeptGroup(queue));
        return hasWork && allConsumersIdle && !queue.backlog.isEmpty() && !queue.searchScheduled
                ? QueueStatus.State.UNMATCHED
                : QueueStatus.State.OK;
    }

    private boolean waitsForKeptGroup(Queue queue) {
        long beforeMs = engine.guard.steadyMs() - LONG_KEPT_MS;
        return !queue.waiters.isEmpty()
                && queue.readers.stream().anyMatch(reader -> reader.keptGroup.isKeptSince(beforeMs));
    }

    private static boolean isNearlyFull(Queue account) {
        long quotaKb = account.settings.quotaKb;
        return quotaKb != QueueProperties.UNLIMITED && account.chargedBytes >= NEARLY_FULL * quotaKb * 1024;
    }

    /** Reads a message's head only when another has become the oldest. */
    private long oldestMs(Queue queue) {
        Entry oldest = new Positions(queue, 0).oldest();
        if (oldest == null) {
            return 0;
        }
        if (oldest.id != queue.oldestId) {
            try {
                queue.oldestMs = engine.storage.loadHeaders(oldest).message.timestamp();
            } catch (MessageQueueException unreadable) {
                queue.oldestMs = 0;
            }
            queue.oldestId = oldest.id;
        }
        return queue.oldestMs;
    }
}
