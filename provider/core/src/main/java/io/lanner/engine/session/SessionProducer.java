package io.lanner.engine.session;

import io.lanner.api.Delivery;
import io.lanner.api.Right;
import io.lanner.engine.admission.Admission;
import io.lanner.engine.admission.AdmissionPolicy;
import io.lanner.engine.admission.ExpressBuffer;
import io.lanner.engine.admission.SendCredits;
import io.lanner.engine.admission.UnitOfWork;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.queue.MessageContent;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.record.EntryRecord;
import io.lanner.engine.report.ReportMessages;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.transaction.AppliedRequests;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Scope;
import io.lanner.support.Causes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One session's sends. {@link #sendNow} has every decision about a message, in order, and only one that none of them could refuse may skip it. */
public final class SessionProducer {
    private final EngineLock lock;
    private final Caller caller;
    private final SessionRouter router;
    private final SessionTransactions transactions;
    private final SendCredits credits;
    private final long maxMessageBytes;
    private final ExpressBuffer expressBuffer;
    private final Admission admission;
    private final ReportMessages reports;

    private CompletableFuture<Void> lastRecoverable = Futures.done();

    public SessionProducer(
            EngineLock lock,
            Caller caller,
            SessionRouter router,
            SessionTransactions transactions,
            SendCredits credits,
            long maxMessageBytes,
            ExpressBuffer expressBuffer,
            Admission admission,
            ReportMessages reports) {
        this.lock = lock;
        this.caller = caller;
        this.router = router;
        this.transactions = transactions;
        this.credits = credits;
        this.maxMessageBytes = maxMessageBytes;
        this.expressBuffer = expressBuffer;
        this.admission = admission;
        this.reports = reports;
    }

    /** Sends an express message without the lock if nothing could refuse it, and tells whether it has. */
    boolean sendUnlocked(Address destination, Envelope message) {
        Queue queue = router.lastQueueOf(destination);
        return queue != null && expressBuffer.offer(queue, message);
    }

    CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery asked, long requestId) {
        return router.isKnown(destination)
                ? sendNow(scope, destination, message, asked, requestId)
                : router.onceKnown(destination, () -> sendNow(scope, destination, message, asked, requestId));
    }

    /** It never waits for the directory, since its client may send the commit right behind it, and that would then come first. */
    CompletableFuture<Void> sendPipelined(Scope.Local work, Address destination, Envelope message) {
        UnitOfWork unit = transactions.unitOf(work);
        return caller.serve(() -> sendNow(work, destination, message, Delivery.RECOVERABLE, AppliedRequests.NO_ID))
                .exceptionally(refusal -> {
                    lock.run(() -> unit.sendWasRefused(Causes.of(refusal)));
                    return null;
                });
    }

    CompletableFuture<Void> check(Address destination) {
        return router.onceKnown(destination, () -> {
            caller.rights().check(Right.SEND, destination);
            router.possibleQueues(destination);
            return Futures.done();
        });
    }

    long credit(Address destination, boolean transactional) {
        caller.rights().check(Right.SEND, destination);
        return credits.grant(destination, router.possibleQueues(destination), transactional);
    }

    void close() {
        router.forgetRoute();
    }

    private CompletableFuture<Void> sendNow(
            Scope scope, Address destination, Envelope message, Delivery asked, long requestId) {
        boolean transactional = !Scope.NONE.equals(scope);
        Delivery delivery = transactional ? Delivery.RECOVERABLE : asked;
        boolean express = delivery == Delivery.EXPRESS;
        UnitOfWork unit = transactional ? transactions.unitOf(scope) : new UnitOfWork();
        caller.rights().checkSend(destination, message);
        message.checkSize(maxMessageBytes, destination);
        List<Queue> queues = router.route(destination, message, delivery);
        boolean credited = (transactional || express) && credits.use(destination, message);
        MessageContent[] contents = contentsFor(queues, message, transactional);

        // Every queue takes it, or none does.
        int first = unit.sends().size();
        int flags = EntryRecord.flagsOf(!express, transactional, false, false, 0);
        for (int i = 0; i < contents.length; i++) {
            QueueEntry entry = QueueEntry.asSent(queues.get(i), contents[i].envelope(), flags);
            Admission.Refusal refusal = admission.admit(
                    entry, contents[i], credited ? AdmissionPolicy.ALREADY_CHECKED : AdmissionPolicy.SEND, unit);
            if (refusal != null) {
                admission.withdraw(unit.removeSends(first));
                return refuse(entry, contents[i], refusal);
            }
        }
        if (transactional) {
            unit.markBoundaries(first);
        }
        if (message.requests() != 0) {
            reports.sent(unit, first, message);
        }
        if (transactional) {
            return Futures.done();
        }

        // A recoverable message that no queue stores must not overtake one before it that is waiting for its sync.
        Change change = express || lastRecoverable.isDone() ? new Change() : new Change().inTurn();
        CompletableFuture<Void> committed = transactions.commit(requestId, unit, change);
        if (!express) {
            lastRecoverable = committed;
        } else if (queues.size() == 1) {
            expressBuffer.openIfFree(queues.get(0));
        }
        return committed;
    }

    /** A refusal is reported only once its negative acknowledgment is stored, apart from the sender's unit. */
    private CompletableFuture<Void> refuse(QueueEntry entry, MessageContent content, Admission.Refusal refusal) {
        return transactions
                .within(
                        Scope.NONE,
                        unit -> reports.acknowledge(entry, content.envelope(), refusal.messageClass(), unit))
                .handle((stored, failure) -> refusal.error())
                .thenCompose(CompletableFuture::failedFuture);
    }

    /** Returns what each queue is to hold. The local ones share that, and so do outgoing ones whose transports prepare it alike. */
    private static MessageContent[] contentsFor(List<Queue> queues, Envelope message, boolean transactional) {
        MessageContent[] contents = new MessageContent[queues.size()];
        MessageContent local = new MessageContent(message, null);
        Map<ByteBuffer, MessageContent> byHead = contents.length > 1 ? new HashMap<>() : null;

        for (int i = 0; i < contents.length; i++) {
            contents[i] = local;
            if (queues.get(i).isOutgoing()) {
                Envelope prepared = queues.get(i).prepare(message, transactional);
                MessageContent own = new MessageContent(prepared, null);
                contents[i] =
                        byHead == null ? own : byHead.computeIfAbsent(ByteBuffer.wrap(prepared.head()), head -> own);
            }
        }
        return contents;
    }
}
