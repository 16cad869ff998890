package io.lanner.net.client;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.flow.SilenceWatch;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import io.lanner.support.Causes;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Inspects or delivers the message that a reader holds. A lost connection has put that message back, so the result is then
 * nothing, and the caller claims again. So it is if the manager falls silent, and the manager is then told to take the message back.
 *
 * <p>A delivery outside a transaction goes into work of its own, which is acknowledged once the message is here. Otherwise a
 * lost answer would be a lost message.
 */
final class FetchRequest extends ClientRequest<Optional<Received>> {
    private final RemoteReader reader;

    /** Null to inspect. */
    private final @Nullable Scope scope;

    private final long startNs = System.nanoTime();
    private @Nullable Connection sentOn;
    private boolean arrived;

    FetchRequest(SessionState session, RemoteReader reader, @Nullable Scope scope) {
        super(session);
        this.reader = reader;
        this.scope = scope;
    }

    @Override
    void transmit(Connection connection) {
        super.transmit(connection);
        if (reader.hasMovedCursor()) {
            // Claiming again could move the cursor past the message.
            return;
        }
        session.client.silence.add(result, SilenceWatch.BRIEF_MS, () -> {
            if (!arrived) {
                takeBack(false);
                result.complete(Optional.empty());
            }
        });
    }

    @Override
    Call<Optional<Received>> prepare(Connection connection) {
        sentOn = connection;
        return scope == null
                ? Operations.INSPECT.with(reader.remoteId())
                : Operations.DELIVER.with(reader.remoteId(), target());
    }

    @Override
    boolean needsItsConnection() {
        return true;
    }

    @Override
    boolean endsWithoutConnection(ReconnectingClient.State state) {
        result.complete(Optional.empty());
        return true;
    }

    @Override
    public void answered(Optional<Received> message) {
        arrived = true;
        if (result.isDone() || message.isEmpty() || scope == null) {
            result.complete(message);
            return;
        }
        if (Scope.NONE.equals(scope) && !session.isUsable()) {
            // It has been closed meanwhile, which has put the message back.
            result.complete(Optional.empty());
            return;
        }
        session.prefetch.deliveredSingly(reader, scope, System.nanoTime() - startNs);
        session.unconfirmed.fetched(reader.id, message.get().lookupId());
        session.work.delivered(target(), reader.messages(List.of(message.get().lookupId())));
        if (Scope.NONE.equals(scope)) {
            acknowledge(message);
        } else {
            session.work.opened(scope);
            result.complete(message);
        }
    }

    @Override
    public void tooLarge(MessageQueueException why) {
        if (!result.isDone()) {
            takeBack(true);
            refused(why);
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
        ClientRequest<Void> acknowledgment = session.work.acknowledge(Scope.Local.forOneDelivery(reader.id));
        var unused = acknowledgment.result.whenComplete((nothing, failure) -> {
            if (failure instanceof MessageQueueException refusal
                    && refusal.errorCode() == ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES) {
                refused(refusal);
            } else {
                result.complete(message);
            }
        });
        acknowledgment.transmit(requireNonNull(sentOn));
    }

    /** If that fails, the work has a message that its consumer has not seen. Losing the connection does to local work what is needed. */
    private void takeBack(boolean postpone) {
        if (session.isUsable() && reader.isOpen()) {
            var unused = session.call(
                            requireNonNull(sentOn), Operations.TAKE_BACK.with(reader.remoteId(), target(), postpone))
                    .exceptionally(failure -> {
                        boolean lost = Causes.of(failure) instanceof UnreachableException;
                        if (scope instanceof BranchId || (scope instanceof Scope.Local && !lost)) {
                            session.work.markRollbackOnly(scope);
                        }
                        return null;
                    });
        }
    }

    private Scope target() {
        if (scope == null) {
            return Scope.NONE;
        }
        return Scope.NONE.equals(scope) ? Scope.Local.forOneDelivery(reader.id) : scope;
    }
}
