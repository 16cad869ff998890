package io.lanner.net.client;

import static java.util.Objects.requireNonNull;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.transfer.Identity;
import org.jspecify.annotations.Nullable;

/**
 * A call that must not be applied twice. If its answer is lost, it is in doubt until the next welcome lists the applied
 * requests.
 */
abstract class NumberedRequest extends ClientRequest<Void> {
    /** 0 unless it is unanswered or in doubt. */
    private long requestId;

    private @Nullable Identity sentTo;

    NumberedRequest(SessionState session) {
        super(session);
    }

    abstract Call<Void> withRequestId(long issued);

    /**
     * Acts on its not being among the applied requests.
     *
     * @param restarted whether the manager has restarted since, and so knows only of the requests that it stored
     * @param overtaken whether a later call of its session was applied
     * @return how it fails, or null to have it sent again
     */
    abstract @Nullable RuntimeException unapplied(boolean restarted, boolean overtaken);

    final long requestId() {
        return requestId;
    }

    @Override
    Call<Void> prepare(Connection connection) {
        requestId = session.client.requestIds.issue(this, connection);
        sentTo = connection.manager();
        return withRequestId(requestId);
    }

    /** Ends the doubt. It is still to be transmitted unless its result is then complete. */
    final void resolve(Identity manager, boolean applied, boolean overtaken) {
        Identity before = requireNonNull(sentTo);
        if (!manager.id().equals(before.id())) {
            giveUp(new UnreachableException("The URL now leads to another queue manager.", null));
        } else if (applied) {
            answered(null);
        } else {
            dropRequestId();
            RuntimeException failure = unapplied(!manager.incarnation().equals(before.incarnation()), overtaken);
            if (failure != null) {
                refused(failure);
            }
        }
    }

    @Override
    boolean endsWithoutConnection(ReconnectingClient.State state) {
        return requestId == 0 && super.endsWithoutConnection(state);
    }

    @Override
    void giveUp(MessageQueueException why) {
        refused(requestId == 0 ? why : outcomeUnknown(why));
    }

    @Override
    public final void answered(@Nullable Void nothing) {
        dropRequestId();
        result.complete(null);
    }

    @Override
    public final void refused(RuntimeException refusal) {
        dropRequestId();
        super.refused(refusal);
    }

    private void dropRequestId() {
        session.client.requestIds.drop(this);
        requestId = 0;
    }
}
