package io.lanner.net.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.flow.SilenceWatch;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A claim. One that waits for a message waits through any outage too, until its time is up. After that it waits only for the
 * manager's last look at the queue, and not for that if the manager is silent.
 */
abstract class ClaimRequest<R> extends ClientRequest<R> {
    final RemoteReader reader;
    final Claim claim;
    final long releasesBefore;

    private final long startNs = System.nanoTime();
    private @Nullable Connection sentOn;
    private boolean begun;
    private boolean delayed;
    private boolean timedOut;
    private boolean ended;

    private ClaimRequest(SessionState session, RemoteReader reader, Claim claim) {
        super(session);
        this.reader = reader;
        this.claim = claim;
        this.releasesBefore = reader.releases();
    }

    abstract Call<R> call(long timeoutMs);

    /** Returns the answer that means no message. */
    abstract R nothing();

    /** Notes what the manager has found. */
    abstract void found(R answer, Connection connection);

    /** Notes that its caller has no more time to wait. */
    final void timeOut() {
        if (!timedOut) {
            timedOut = true;
            session.client.silence.add(result, SilenceWatch.BRIEF_MS, this::end);
        }
    }

    /** Ends it at this end. Its reader is released or closed after it, so a late answer holds nothing for long. */
    final void end() {
        ended = true;
        session.client.held.remove(this);
        result.complete(nothing());
    }

    @Override
    final void cancel(MessageQueueException why) {
        end();
    }

    @Override
    final Call<R> prepare(Connection connection) {
        sentOn = connection;
        begin();
        reader.reportLoss();
        return call(delayed || timedOut ? remainingMs() : claim.timeoutMs());
    }

    @Override
    public final void answered(R answer) {
        session.unconfirmed.movedOn(reader.id);
        if (ended) {
            return;
        }
        if (!answer.equals(nothing())) {
            found(answer, requireNonNull(sentOn));
        } else if (remainingMs() > 0 && session.isUsable() && reader.isOpen()) {
            // A manager ends every wait as it ends a client, which is no reason for the caller to stop.
            delayed = true;
            transmit(requireNonNull(sentOn));
            return;
        }
        super.answered(answer);
    }

    @Override
    public final void lost(MessageQueueException cause) {
        if (!ended) {
            super.lost(cause);
        }
    }

    @Override
    final long hold(Duration timeout) {
        delayed = true;
        begin();
        return waits() ? Claim.FOREVER : super.hold(timeout);
    }

    @Override
    final boolean waitsThroughRefusal() {
        return waits();
    }

    private void begin() {
        reader.beginClaim(this);
        if (!begun && waits() && claim.timeoutMs() != Claim.FOREVER) {
            Future<?> timer = session.client.schedule(remainingMs(), this::timeOut);
            var unused = result.whenComplete((answer, failure) -> timer.cancel(false));
        }
        begun = true;
    }

    private boolean waits() {
        return claim.timeoutMs() > 0;
    }

    private long remainingMs() {
        if (timedOut) {
            return 0;
        }
        if (claim.timeoutMs() == Claim.FOREVER) {
            return Claim.FOREVER;
        }
        return Math.max(0, claim.timeoutMs() - NANOSECONDS.toMillis(System.nanoTime() - startNs));
    }

    /** Has the manager hold one message. */
    static final class Single extends ClaimRequest<Boolean> {
        Single(SessionState session, RemoteReader reader, Claim claim) {
            super(session, reader, claim);
        }

        @Override
        Call<Boolean> call(long timeoutMs) {
            return Operations.CLAIM.with(
                    reader.remoteId(), new Claim(claim.peek(), claim.position(), claim.lookupId(), timeoutMs));
        }

        @Override
        Boolean nothing() {
            return false;
        }

        @Override
        void found(Boolean answer, Connection connection) {
            reader.found(claim, releasesBefore);
        }
    }

    /** Has the manager send the next few messages with its answer. */
    static final class Prefetching extends ClaimRequest<Optional<List<Received>>> {
        private final int window;

        Prefetching(SessionState session, RemoteReader reader, Claim claim, int window) {
            super(session, reader, claim);
            this.window = window;
        }

        @Override
        Call<Optional<List<Received>>> call(long timeoutMs) {
            return Operations.PREFETCH.with(reader.remoteId(), timeoutMs, window);
        }

        @Override
        Optional<List<Received>> nothing() {
            return Optional.empty();
        }

        @Override
        void found(Optional<List<Received>> answer, Connection connection) {
            if (answer.orElseThrow().isEmpty()) {
                reader.found(claim, releasesBefore);
            } else {
                session.prefetch.add(reader, releasesBefore, answer.orElseThrow(), connection);
            }
        }
    }
}
