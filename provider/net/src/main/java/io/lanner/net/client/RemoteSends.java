package io.lanner.net.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.net.wire.SendTime;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import io.lanner.support.Causes;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** A reconnecting session's sends. Any thread may call it. */
final class RemoteSends {
    private static final Logger LOG = System.getLogger(RemoteSends.class.getName());
    private static final CompletableFuture<Void> ACCEPTED = completedFuture(null);

    final ProducerCredit credit;

    private final SessionState session;

    /** A burst fails as a whole, and is reported once. */
    private final AtomicLong nextReportNs = new AtomicLong(System.nanoTime());

    RemoteSends(SessionState session) {
        this.session = session;
        this.credit = new ProducerCredit(session);
    }

    CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery delivery) {
        SendTime time = SendTime.of(message);
        if (scope instanceof Scope.Local work && credit.covers(destination, true, message)) {
            Call<Void> call = Operations.SEND_PIPELINED.with(work, destination, message);
            var unused = submit(session.work.addUnawaited(work, call.sentAt(time)), message);
            return ACCEPTED;
        }
        if (!Scope.NONE.equals(scope)) {
            return submit(
                    session.work.add(scope, connection -> {
                        message.checkSize(connection.manager().maxMessageBytes(), destination);
                        return Operations.SEND
                                .with(scope, destination, message, delivery)
                                .sentAt(time);
                    }),
                    message);
        }
        boolean covered = delivery == Delivery.EXPRESS && credit.covers(destination, false, message);
        CompletableFuture<Void> sent = submit(new SendRequest(session, destination, message, delivery, time), message);
        if (!covered) {
            return sent;
        }
        var unused = sent.exceptionally(failure -> {
            lostExpress(destination, failure);
            return null;
        });
        return ACCEPTED;
    }

    private CompletableFuture<Void> submit(ClientRequest<Void> request, Envelope message) {
        session.client.window.acquire(message, request.result);
        return session.client.submit(request);
    }

    /** Its queue has been deleted, or its manager has gone, since the grant. */
    private void lostExpress(Address destination, Throwable failure) {
        Throwable cause = Causes.of(failure);
        ErrorCode code = cause instanceof MessageQueueException refusal
                ? refusal.errorCode()
                : ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE;
        MessageQueueException loss = new MessageQueueException(
                code,
                "Express messages that were on their way to '" + destination + "' may be lost. "
                        + Failures.describe(cause),
                cause);
        credit.revoke();
        long nowNs = System.nanoTime();
        if (nowNs - nextReportNs.get() >= 0) {
            nextReportNs.set(nowNs + RemoteClient.CREDIT_LIFE.toNanos());
            LOG.log(Level.WARNING, loss.getMessage());
            session.failWatcher(loss);
        }
    }
}
