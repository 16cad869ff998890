package io.lanner.net.client;

import io.lanner.api.Delivery;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.net.wire.SendTime;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import org.jspecify.annotations.Nullable;

/** A send outside any transaction. */
class SendRequest extends NumberedRequest {
    final Address destination;
    final Envelope message;
    final @Nullable SendTime time;
    private final Delivery delivery;

    SendRequest(
            SessionState session, Address destination, Envelope message, Delivery delivery, @Nullable SendTime time) {
        super(session);
        this.destination = destination;
        this.message = message;
        this.delivery = delivery;
        this.time = time;
    }

    @Override
    Call<Void> prepare(Connection connection) {
        message.checkSize(connection.manager().maxMessageBytes(), destination);
        return super.prepare(connection);
    }

    @Override
    Call<Void> withRequestId(long requestId) {
        return Operations.SEND_ONCE
                .with(requestId, destination, message, delivery)
                .sentAt(time);
    }

    @Override
    @Nullable
    RuntimeException unapplied(boolean restarted, boolean overtaken) {
        // Calls take effect in order, so one that was overtaken did reach the manager.
        if (restarted && (overtaken || delivery == Delivery.EXPRESS || destination.isTemporary())) {
            return outcomeUnknown(new UnreachableException(
                    "The queue manager has restarted, and has no record of a message that it did not store.", null));
        }
        if (overtaken) {
            return new UnreachableException(
                    "The message for '" + destination + "' was refused, and the reason was lost with the connection.",
                    null);
        }
        return null;
    }
}
