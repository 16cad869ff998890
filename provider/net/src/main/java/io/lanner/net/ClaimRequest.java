package io.lanner.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.Claim;
import java.time.Duration;

/** A claim. One that waits for a message waits through any outage too, until its own timeout. */
final class ClaimRequest extends Request<Boolean> {
    private final RemoteReader reader;
    private final Claim claim;
    private final long releasesBefore;
    private final long startNs = System.nanoTime();
    private boolean wasHeld;

    ClaimRequest(PortState port, RemoteReader reader, Claim claim) {
        super(port);
        this.reader = reader;
        this.claim = claim;
        this.releasesBefore = reader.releases();
    }

    @Override
    Call<Boolean> prepare(Connection connection) {
        Claim rest = wasHeld ? new Claim(claim.peek(), claim.position(), claim.lookupId(), remainingMs()) : claim;
        return Operations.CLAIM.with(reader.remoteId(), rest);
    }

    @Override
    long hold(Duration timeout) {
        wasHeld = true;
        reader.heldClaim = this;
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
        }
        super.answered(found);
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
