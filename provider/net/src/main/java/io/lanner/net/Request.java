package io.lanner.net;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.Failures;
import io.lanner.spi.UnreachableException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * A reconnecting port's call, from when it is made until its caller has the result. A subclass says what an outage
 * means for its kind of call. As it stands, the call waits for a connection, and is made again if its answer is lost.
 * Once it is submitted, its link's loop owns it.
 */
abstract class Request<R> implements Reply<R> {
    final PortState port;
    final CompletableFuture<R> result = new CompletableFuture<>();

    /** When it first had to wait, so that several outages do not lengthen its wait. */
    private OptionalLong heldSinceNs = OptionalLong.empty();

    Request(PortState port) {
        this.port = port;
    }

    static UnreachableException outcomeUnknown(Throwable why) {
        return new UnreachableException(
                "The outcome is unknown: the call may or may not have taken effect. " + Failures.describe(why), why);
    }

    static MessageQueueException rolledBack() {
        return ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE.because(
                "The connection to the queue manager was lost, so the transaction is rolled back and its messages are delivered again.");
    }

    /** Returns the call for a connection, or throws its refusal. */
    abstract Call<R> prepare(Connection connection);

    void transmit(Connection connection) {
        port.checkUsable();
        port.call(connection, prepare(connection), this);
    }

    /** Ends it and returns true, or throws its refusal, if it does not wait for a link in this state. */
    boolean endsWithoutConnection(Link.State state) {
        port.checkOpen();
        return false;
    }

    /** Notes that it is being held. Returns how many more milliseconds it can wait, or {@link Claim#FOREVER}. */
    long hold(Duration timeout) {
        if (heldSinceNs.isEmpty()) {
            heldSinceNs = OptionalLong.of(System.nanoTime());
        }
        return timeout.toMillis() - NANOSECONDS.toMillis(System.nanoTime() - heldSinceNs.getAsLong());
    }

    /** Tells whether it goes on waiting when the manager refuses the link's login. */
    boolean outwaitsRefusal() {
        return false;
    }

    /** Its patience has run out. */
    void expire(MessageQueueException problem) {
        giveUp(problem);
    }

    /** It has waited, and will not be transmitted. */
    void giveUp(MessageQueueException why) {
        refused(why);
    }

    @Override
    public void answered(R value) {
        result.complete(value);
    }

    @Override
    public void refused(RuntimeException refusal) {
        result.completeExceptionally(refusal);
    }

    @Override
    public void lost(MessageQueueException cause) {
        port.link.retry(this);
    }
}
