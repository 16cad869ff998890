package io.lanner.net;

import io.lanner.api.MessageQueueException;
import java.util.function.Supplier;

/** A call that the client needs to keep nothing of. */
final class SimpleRequest<R> extends Request<R> {
    private final Supplier<Call<R>> call;
    private final boolean repeatable;

    SimpleRequest(PortState port, Supplier<Call<R>> call, boolean repeatable) {
        super(port);
        this.call = call;
        this.repeatable = repeatable;
    }

    @Override
    Call<R> prepare(Connection connection) {
        return call.get();
    }

    @Override
    public void lost(MessageQueueException cause) {
        if (repeatable) {
            super.lost(cause);
        } else {
            refused(FailureCodec.outcomeUnknown(cause));
        }
    }
}
