package io.lanner.net.client;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Inspects or delivers the message that a reader holds. A lost connection has put that message back, so the result is
 * then nothing, and the caller claims again.
 *
 * <p>A delivery outside a transaction goes into work of its own, which is acknowledged once the message is here.
 * Otherwise a lost answer would be a lost message.
 */
final class FetchRequest extends ClientRequest<Optional<Received>> {
    private final RemoteReader reader;

    /** Null to inspect. */
    private final @Nullable Scope scope;

    private final long startNs = System.nanoTime();
    private @Nullable Connection sentOn;

    FetchRequest(SessionState session, RemoteReader reader, @Nullable Scope scope) {
        super(session);
        this.reader = reader;
        this.scope = scope;
    }

    @Override
    Call<Optional<Received>> prepare(Connection connection) {
        sentOn = connection;
        if (scope == null) {
            return Operations.INSPECT.with(reader.remoteId());
        }
        return Operations.DELIVER.with(reader.remoteId(), Scope.NONE.equals(scope) ? ownWork() : scope);
    }

    @Override
    boolean endsWithoutConnection(ReconnectingClient.State state) {
        result.complete(Optional.empty());
        return true;
    }

    @Override
    public void answered(Optional<Received> message) {
        if (message.isPresent() && scope != null) {
            session.prefetch.deliveredSingly(reader, scope, System.nanoTime() - startNs);
        }
        if (message.isEmpty() || scope == null) {
            result.complete(message);
        } else if (Scope.NONE.equals(scope) && !session.isUsable()) {
            // It has been closed meanwhile, which has put the message back.
            result.complete(Optional.empty());
        } else if (Scope.NONE.equals(scope)) {
            acknowledge(message);
        } else {
            session.work.opened(scope);
            result.complete(message);
        }
    }

    @Override
    public void lost(MessageQueueException cause) {
        if (scope instanceof BranchId branch) {
            // A branch can outlive the connection, and would take with it a message that nobody has seen.
            session.work.markRollbackOnly(branch);
            refused(rolledBack());
        } else {
            result.complete(Optional.empty());
        }
    }

    /** The message is passed on whenever it may have left its queue. */
    private void acknowledge(Optional<Received> message) {
        var unused = session.call(requireNonNull(sentOn), Operations.ACKNOWLEDGE.with(ownWork()))
                .whenComplete((nothing, failure) -> {
                    if (failure instanceof MessageQueueException refusal
                            && refusal.errorCode() == ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES) {
                        refused(refusal);
                    } else {
                        result.complete(message);
                    }
                });
    }

    private Scope.Local ownWork() {
        return Scope.Local.forOneDelivery(reader.id);
    }
}
