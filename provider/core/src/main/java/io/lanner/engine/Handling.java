package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Envelope;
import io.lanner.spi.MessageId;
import io.lanner.spi.OperatorPort;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * One unit of an operator's work on a queue's messages. It takes as many of them as make a few megabytes, and stops before
 * one that cannot be handled, so that the next call begins with it and reports why.
 */
final class Handling {
    private static final long MAX_BYTES = 4 << 20;

    /** Says where a message goes. */
    interface Targets {
        Queue of(Content message);
    }

    private final Engine engine;
    private final Queue source;
    private final Unit unit = new Unit();

    Handling(Engine engine, Queue source) {
        this.engine = engine;
        this.source = source;
    }

    CompletableFuture<OperatorPort.Progress> move(List<Long> lookupIds, Targets targets) {
        return handle(lookupIds, entry -> sendOn(entry, targets), () -> source.received += unit.discards.size());
    }

    CompletableFuture<OperatorPort.Progress> delete(List<Long> lookupIds) {
        return handle(lookupIds, this::notePurge, () -> source.purged += unit.discards.size());
    }

    private CompletableFuture<OperatorPort.Progress> handle(
            List<Long> lookupIds, Consumer<Entry> step, Runnable count) {
        Positions positions = new Positions(source, engine.guard.steadyMs());
        int passed = 0;
        for (long bytes = 0; passed < lookupIds.size() && bytes < MAX_BYTES; passed++) {
            Entry entry = positions.at(lookupIds.get(passed));
            if (entry == null) {
                continue;
            }
            if (!tryStep(step, entry)) {
                break;
            }
            positions.takeAway(entry, this, unit);
            bytes += entry.size;
        }
        OperatorPort.Progress progress = new OperatorPort.Progress(passed, unit.discards.size());
        Runnable stored = () -> {
            count.run();
            engine.ledger.apply(unit);
        };
        return engine.ledger
                .commit(unit, new Change(), stored, () -> engine.ledger.rollback(unit))
                .thenApply(done -> progress);
    }

    private boolean tryStep(Consumer<Entry> step, Entry entry) {
        try {
            step.accept(entry);
            return true;
        } catch (MessageQueueException refusal) {
            if (unit.isEmpty()) {
                throw refusal;
            }
            return false;
        }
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
        try {
            checkTakes(target);
            // A dead letter's time may well have run out, and it would only die again.
            Envelope message = entry.isCopy() ? content.message.withoutTimers() : content.message;
            if (source.holdsJournal() && target.srmpLink() != null) {
                // The peer may remember its id, and would drop it as a repeat.
                message = Envelope.of(message.headers().withId(new MessageId.Source().next()), message.body());
            }
            int flags = flagsFor(entry, target) | (entry.flags & Entry.POSTED);
            message = engine.returnAddresses.forQueue(target, message, (flags & Entry.TRANSACTIONAL) != 0);
            Entry sent = Entry.asSent(target, message, flags);
            checkRoom(sent);
            engine.ledger.admit(sent, new Content(message, null));
            unit.sends.add(sent);
        } finally {
            target.vanishIfUnused();
        }
    }

    private void checkTakes(Queue target) {
        if (target.equals(source) || target.isReadOnly() || !target.stored) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "No message can be moved from '" + source.address + "' to '" + target.address
                            + "'. Name another queue, which is not temporary or filled by the queue manager.");
        }
    }

    /** The manager's quota is not asked, as the message takes the place of its original. */
    private void checkRoom(Entry sent) {
        MessageQueueException full =
                sent.queue.account().equals(source.account()) ? null : engine.quotas.queueRefusal(sent);
        if (full != null) {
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
