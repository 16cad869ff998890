package io.lanner.net.client;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operation;
import java.util.function.Supplier;

/**
 * A call that the client needs to keep nothing of. Its operation's mode says whether it is made again if its answer is
 * lost.
 */
final class SimpleRequest<R> extends ClientRequest<R> {
    private final Supplier<Call<R>> call;
    private boolean repeatable;

    SimpleRequest(SessionState session, Supplier<Call<R>> call) {
        super(session);
        this.call = call;
    }

    @Override
    Call<R> prepare(Connection connection) {
        Call<R> prepared = call.get();
        repeatable = prepared.operation().mode() != Operation.Mode.ONCE;
        return prepared;
    }

    @Override
    public void lost(MessageQueueException cause) {
        if (repeatable) {
            super.lost(cause);
        } else {
            refused(outcomeUnknown(cause));
        }
    }
}
