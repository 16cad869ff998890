package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueKind;
import io.lanner.spi.message.Envelope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides whether a send is accepted, and puts it in a unit of work. */
final class Sender {
    /**
     * Why a queue cannot take a message, for the sender and for its administration queue.
     *
     * @param passes whether it is the whole manager that is full, which a peer waits out
     */
    record Refusal(MessageQueueException error, MessageClass messageClass, boolean passes) {}

    private final Engine engine;

    Sender(Engine engine) {
        this.engine = engine;
    }

    /**
     * Adds a message for some queues to a unit, or refuses it for all and leaves the unit as it was. A refusal is
     * reported only once its negative acknowledgment is stored, apart from the unit.
     *
     * @param promised whether it has {@link Credits}, so that no limit is asked
     */
    CompletableFuture<Void> send(
            Unit unit,
            List<Queue> queues,
            Envelope message,
            Delivery delivery,
            boolean transactional,
            boolean promised) {
        int flags =
                (transactional ? Entry.TRANSACTIONAL : 0) | (delivery == Delivery.RECOVERABLE ? Entry.RECOVERABLE : 0);
        Content local = new Content(message, null);
        Map<Queue, Content> leaving = anyIsOutgoing(queues) ? leaving(queues, message, transactional) : Map.of();
        int before = unit.sends.size();
        for (Queue queue : queues) {
            Content content = queue.outgoing == null ? local : requireNonNull(leaving.get(queue));
            Entry entry = Entry.asSent(queue, content.message, flags);
            Refusal refusal = promised && queue.takes(transactional) ? null : refusal(entry, content);
            if (refusal != null) {
                List<Entry> admitted = unit.sends.subList(before, unit.sends.size());
                admitted.forEach(engine.ledger::withdraw);
                admitted.clear();
                return refuse(entry, content, refusal);
            }
            engine.ledger.admit(entry, content);
            unit.sends.add(entry);
        }
        for (int i = before; transactional && i < unit.sends.size(); i++) {
            unit.markBoundary(unit.sends.get(i));
        }
        if (message.requests() != 0) {
            engine.notices.sent(List.copyOf(unit.sends.subList(before, unit.sends.size())), local, unit);
        }
        return Futures.done();
    }

    /** Adds the move of a message within its family to a unit. It counts toward the same quota, which is not asked. */
    void move(Unit unit, Reader source, long lookupId, Reader target) {
        source.checkAccess("move messages from it", Access.RECEIVE, Reader.MAY_RECEIVE);
        target.checkAccess("move messages to it", Access.MOVE, Set.of(Access.MOVE));
        Queue from = source.queue;
        if (from.equals(target.queue) || !from.parent.equals(target.queue.parent) || from.isReadOnly()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "A message moves between a queue and its subqueues, or between those; not from '" + from.address
                            + "' to '" + target.queue.address + "'.");
        }
        Positions positions = new Positions(from, engine.guard.steadyMs());
        Entry entry = positions.at(lookupId);
        if (entry == null) {
            throw from.locked.find(lookupId)
                    ? ErrorCode.MQ_ERROR_MESSAGE_LOCKED_UNDER_TRANSACTION.because(
                            "Message " + lookupId + " is in a transaction that has not ended.")
                    : ErrorCode.MQ_ERROR_MESSAGE_NOT_FOUND.because(
                            "Queue '" + from.address + "' has no message " + lookupId + ".");
        }
        Content content = engine.storage.load(entry);
        Entry moved = Entry.of(target.queue, content.message, entry.flags | Entry.MOVING);
        moved.continueTimersOf(entry, engine.guard.steadyLeadMs());
        moved.group = entry.group;
        positions.takeAway(entry, source.consumer, unit);
        engine.ledger.derive(moved, new Content(content.message, content.deadLetter), unit);
    }

    @Nullable
    Refusal refusal(Entry entry, Content content) {
        QueueKind kind = entry.queue.settings.kind;
        boolean transactional = entry.is(Entry.TRANSACTIONAL);
        if (!entry.queue.takes(transactional)) {
            MessageQueueException error = ErrorCode.MQ_ERROR_TRANSACTION_USAGE.because("Queue '" + entry.queue.address
                    + "' is " + kind + ". Send to it " + (transactional ? "outside" : "in") + " a transaction.");
            return new Refusal(
                    error,
                    transactional ? MessageClass.NACK_NOT_TRANSACTIONAL_Q : MessageClass.NACK_NOT_TRANSACTIONAL_MSG,
                    false);
        }
        MessageQueueException overQuota = engine.quotas.refusal(entry);
        MessageQueueException full = overQuota != null ? overQuota : engine.memory.refusal(entry, content);
        return full == null
                ? null
                : new Refusal(full, MessageClass.NACK_Q_EXCEED_QUOTA, engine.quotas.queueRefusal(entry) == null);
    }

    private CompletableFuture<Void> refuse(Entry entry, Content content, Refusal refusal) {
        Unit notice = new Unit();
        engine.notices.acknowledge(entry, content.message, refusal.messageClass(), notice);
        return engine.ledger
                .commit(notice)
                .handle((stored, failure) -> refusal.error())
                .thenCompose(CompletableFuture::failedFuture);
    }

    /** Returns what each outgoing queue is to hold. Those that lead to other Lanners share it. */
    private Map<Queue, Content> leaving(List<Queue> queues, Envelope message, boolean transactional) {
        Map<Queue, Content> contents = new HashMap<>();
        Map<Optional<SrmpLink>, Content> byLink = new HashMap<>();
        for (Queue queue : queues) {
            if (queue.outgoing != null) {
                contents.put(
                        queue,
                        byLink.computeIfAbsent(
                                Optional.ofNullable(queue.srmpLink()),
                                link -> new Content(
                                        engine.returnAddresses.forQueue(queue, message, transactional), null)));
            }
        }
        return contents;
    }

    private static boolean anyIsOutgoing(List<Queue> queues) {
        for (Queue queue : queues) {
            if (queue.outgoing != null) {
                return true;
            }
        }
        return false;
    }
}
