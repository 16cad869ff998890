package io.lanner.net;

import io.lanner.api.MessageQueueException;
import java.util.function.Supplier;

/** A call that the client needs to keep nothing of. Its operation's mode says whether it is made again if its answer is lost. */
final class SimpleRequest<R> extends Request<R> {
    private final Supplier<Call<R>> call;
    private boolean repeatable;

    SimpleRequest(PortState port, Supplier<Call<R>> call) {
        super(port);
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
