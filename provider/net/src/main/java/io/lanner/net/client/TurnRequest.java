package io.lanner.net.client;

import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;

/**
 * Waits for a large message's turn at the manager, so that the message does not wait in the socket ahead of other sessions' calls.
 * It ends at once without a connection, since the send itself knows what to do about that.
 */
final class TurnRequest extends ClientRequest<Void> {
    private final int bodyBytes;

    TurnRequest(SessionState session, int bodyBytes) {
        super(session);
        this.bodyBytes = bodyBytes;
    }

    @Override
    void transmit(Connection connection) {
        session.checkUsable();
        connection.awaitTurn(bodyBytes, () -> result.complete(null));
    }

    @Override
    Call<Void> prepare(Connection connection) {
        throw new UnsupportedOperationException("A turn is asked for by a frame of its own");
    }

    @Override
    boolean endsWithoutConnection(ReconnectingClient.State state) {
        result.complete(null);
        return true;
    }
}
