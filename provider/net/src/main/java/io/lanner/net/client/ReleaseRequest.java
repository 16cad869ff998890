package io.lanner.net.client;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.flow.SilenceWatch;
import io.lanner.spi.session.Claim;
import java.time.Duration;

/** A call that only gives something up. Losing the connection does that too, so it never waits for one, nor for a silent manager. */
abstract class ReleaseRequest extends ClientRequest<Void> {
    ReleaseRequest(SessionState session) {
        super(session);
    }

    /** Gives it up at this end alone. */
    abstract void withoutConnection();

    /** Does what cannot wait until it is transmitted. */
    void beingHeld() {}

    @Override
    void transmit(Connection connection) {
        super.transmit(connection);
        session.client.silence.add(result, SilenceWatch.BRIEF_MS, () -> result.complete(null));
    }

    @Override
    final boolean endsWithoutConnection(ReconnectingClient.State state) {
        finishHere();
        return true;
    }

    /** It is held only while the client is restoring what it gives up, and must then get through. */
    @Override
    final long hold(Duration timeout) {
        beingHeld();
        session.client.silence.add(result, SilenceWatch.BRIEF_MS, () -> result.complete(null));
        return Claim.FOREVER;
    }

    @Override
    final void giveUp(MessageQueueException why) {
        finishHere();
    }

    @Override
    public final void lost(MessageQueueException cause) {
        finishHere();
    }

    private void finishHere() {
        withoutConnection();
        result.complete(null);
    }
}
