package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.DamagedRecordException;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.MessageId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One unit of an operator's work on a queue's messages. It takes as many of them as make a few megabytes, and passes over
 * those that cannot be handled.
 */
final class Handling {
    private static final long MAX_BYTES = 4 << 20;

    /** Says where a message goes. */
    interface Targets {
        Queue of(Content message);
    }

    private final Engine engine;
    private final Queue source;
    private final MoveOrder order;
    private final Unit unit = new Unit();

    /** Among them may be subqueues that came into being by being asked for. */
    private final Set<Queue> touched = new HashSet<>();

    Handling(Engine engine, Queue source, MoveOrder order) {
        this.order = order;
        this.engine = engine;
        this.source = source;
    }

    /** Refuses the whole call if the target could take none. */
    CompletableFuture<MessageAdmin.Progress> move(List<Long> lookupIds, Queue target) {
        try {
            if (target.isReadOnly() || !target.stored) {
                throw refusal(target);
            }
            checkIsAnother(target);
            return moveEach(lookupIds, message -> target);
        } finally {
            target.vanishIfUnused();
        }
    }

    CompletableFuture<MessageAdmin.Progress> moveEach(List<Long> lookupIds, Targets targets) {
        return handle(lookupIds, entry -> sendOn(entry, targets), () -> source.received += unit.discards.size());
    }

    CompletableFuture<MessageAdmin.Progress> delete(List<Long> lookupIds) {
        return handle(lookupIds, this::notePurge, () -> source.purged += unit.discards.size());
    }

    private CompletableFuture<MessageAdmin.Progress> handle(
            List<Long> lookupIds, Consumer<Entry> step, Runnable count) {
        Positions positions = Positions.forOperator(source, engine.guard.steadyMs());
        List<MessageAdmin.Skipped> skipped = new ArrayList<>();
        Set<Long> taken = new HashSet<>();
        int passed = 0;
        for (long bytes = 0; passed < lookupIds.size() && bytes < MAX_BYTES; passed++) {
            long lookupId = lookupIds.get(passed);
            Entry entry = positions.at(lookupId);
            if (entry != null) {
                bytes += entry.size;
                try {
                    step.accept(entry);
                    positions.takeAway(entry, this, unit);
                    taken.add(lookupId);
                } catch (MessageQueueException refusal) {
                    if (refusal instanceof DamagedRecordException damage) {
                        engine.ledger.setAsideIfWaiting(entry, damage);
                    }
                    skipped.add(new MessageAdmin.Skipped(lookupId, String.valueOf(refusal.getMessage())));
                }
            } else if (!taken.contains(lookupId) && source.isInDelivery(lookupId)) {
                skipped.add(new MessageAdmin.Skipped(lookupId, "It is with a consumer or in a transaction."));
            }
        }
        touched.forEach(Queue::vanishIfUnused);
        MessageAdmin.Progress progress = new MessageAdmin.Progress(passed, unit.discards.size(), skipped);
        Runnable stored = () -> {
            count.run();
            engine.ledger.apply(unit);
        };
        return engine.ledger
                .commit(unit, new Change(), stored, () -> engine.ledger.rollback(unit))
                .thenApply(done -> progress);
    }

    private void notePurge(Entry entry) {
        Loss loss = source.outgoing == null ? Loss.PURGED : Loss.PURGED_ON_THE_WAY;
        if (Notices.followsLoss(entry, loss)) {
            engine.notices.lost(entry, loss, unit);
        }
    }

    private void sendOn(Entry entry, Targets targets) {
        Content content = engine.storage.load(entry);
        Queue target = targets.of(content);
        touched.add(target);
        checkIsAnother(target);
        // A dead letter's time may well have run out, and it would only die again.
        Envelope message = entry.isCopy() ? content.message.withoutTimers() : content.message;
        if (source.holdsJournal() && target.srmpLink() != null) {
            // The peer may remember its id, and would drop it as a repeat.
            message = Envelope.of(message.headers().withId(new MessageId.Source().next()), message.body());
        }
        int flags = flagsFor(entry, target) | (entry.flags & Entry.POSTED);
        message = engine.returnAddresses.forQueue(target, message, (flags & Entry.TRANSACTIONAL) != 0);
        Entry sent = Entry.asSent(target, message, flags);
        if (!entry.isCopy() && source.outgoing == null && target.outgoing == null) {
            sent.continueTimersOf(entry, engine.guard.steadyLeadMs());
        }
        Content moved = new Content(message, null);
        order.check(entry, sent);
        checkRoom(entry, sent, moved);
        engine.ledger.derive(sent, moved, unit);
    }

    private void checkIsAnother(Queue target) {
        if (target.equals(source)) {
            throw refusal(target);
        }
    }

    private MessageQueueException refusal(Queue target) {
        return ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("No message can be moved from '" + source.address + "' to '"
                + target.address + "'. Name another queue, which is not temporary or filled by the queue manager.");
    }

    /** The manager's quota is not asked, as the message takes the place of its original. */
    private void checkRoom(Entry entry, Entry sent, Content content) {
        MessageQueueException full =
                sent.queue.account().equals(source.account()) ? null : engine.quotas.queueRefusal(sent);
        if (full == null && !sent.is(Entry.STORED)) {
            full = engine.memory.refusal(sent, content);
        }
        if (full != null) {
            order.refused(entry, sent);
            throw full;
        }
    }

    /** The message becomes transactional, or stops being so, if its new queue takes only that kind. */
    private static int flagsFor(Entry entry, Queue target) {
        boolean was = entry.is(Entry.TRANSACTIONAL);
        boolean transactional = target.takes(was) ? was : !was;
        return Entry.flags(
                transactional || entry.is(Entry.RECOVERABLE), transactional, transactional, transactional, 0);
    }
}
