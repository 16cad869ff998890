package io.lanner.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.Claim;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A claim. One that waits for a message waits through any outage too, until its own timeout. */
final class ClaimRequest extends Request<Boolean> {
    private final RemoteReader reader;
    private final Claim claim;
    private final long releasesBefore;
    private final long startNs = System.nanoTime();
    private @Nullable Connection sentOn;
    private boolean delayed;
    private boolean ended;

    ClaimRequest(PortState port, RemoteReader reader, Claim claim) {
        super(port);
        this.reader = reader;
        this.claim = claim;
        this.releasesBefore = reader.releases();
    }

    /** Notes that its caller has stopped waiting. If it is at the manager, the answer may still be a message. */
    void end() {
        ended = true;
        if (port.link.held.remove(this)) {
            result.complete(false);
        }
    }

    @Override
    Call<Boolean> prepare(Connection connection) {
        sentOn = connection;
        reader.claim = this;
        Claim rest = delayed ? new Claim(claim.peek(), claim.position(), claim.lookupId(), remainingMs()) : claim;
        return Operations.CLAIM.with(reader.remoteId(), rest);
    }

    @Override
    long hold(Duration timeout) {
        delayed = true;
        reader.claim = this;
        return waits() ? remainingMs() : super.hold(timeout);
    }

    @Override
    boolean outwaitsRefusal() {
        return waits();
    }

    @Override
    void expire(MessageQueueException problem) {
        if (waits()) {
            result.complete(false);
        } else {
            super.expire(problem);
        }
    }

    @Override
    public void answered(Boolean found) {
        if (found) {
            reader.found(claim, releasesBefore);
        } else if (!ended && remainingMs() > 0 && port.isUsable() && reader.isOpen()) {
            // A manager ends every wait as it dismisses a client, which is no reason for the caller to stop.
            delayed = true;
            transmit(requireNonNull(sentOn));
            return;
        }
        super.answered(found);
    }

    @Override
    public void lost(MessageQueueException cause) {
        if (ended) {
            result.complete(false);
        } else {
            super.lost(cause);
        }
    }

    private boolean waits() {
        return claim.timeoutMs() > 0;
    }

    private long remainingMs() {
        if (claim.timeoutMs() == Claim.FOREVER) {
            return Claim.FOREVER;
        }
        return Math.max(0, claim.timeoutMs() - NANOSECONDS.toMillis(System.nanoTime() - startNs));
    }
}
