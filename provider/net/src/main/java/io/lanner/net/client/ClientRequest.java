package io.lanner.net.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.dial.Reply;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.spi.UnreachableException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * A reconnecting session's call, from when it is made until its caller has the result. A subclass says what an outage
 * means for its kind of call. As it stands, the call waits for a connection, and is made again if its answer is lost.
 * Once it is submitted, its client's loop owns it.
 */
abstract class ClientRequest<R> implements Reply<R> {
    /** A future that leads back to its request, as those that are derived from it do. */
    static final class Result<T> extends CompletableFuture<T> {
        final ClientRequest<?> request;

        private Result(ClientRequest<?> request) {
            this.request = request;
        }

        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            return new Result<>(request);
        }
    }

    final SessionState session;
    final CompletableFuture<R> result = new Result<>(this);

    /** When it first had to wait, so that several outages do not lengthen its wait. */
    private OptionalLong heldSinceNs = OptionalLong.empty();

    ClientRequest(SessionState session) {
        this.session = session;
    }

    static UnreachableException outcomeUnknown(Throwable why) {
        return new UnreachableException(
                "The outcome is unknown: the call may or may not have taken effect. " + Failures.describe(why), why);
    }

    static MessageQueueException rolledBack() {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE,
                "The connection to the queue manager was lost, so the transaction is rolled back and its messages are delivered again.",
                new UnreachableException("The connection was lost.", null));
    }

    /** Returns the call for a connection, or throws its refusal. */
    abstract Call<R> prepare(Connection connection);

    void transmit(Connection connection) {
        session.checkUsable();
        session.call(connection, prepare(connection), this);
    }

    /** Ends it and returns true, or throws its refusal, if it does not wait for a client in this state. */
    boolean endsWithoutConnection(ReconnectingClient.State state) {
        session.checkOpen();
        return false;
    }

    /** Tells whether it is only about what the last connection had, and so ends without one while the next is being restored too. */
    boolean needsItsConnection() {
        return false;
    }

    /** Notes that it is being held. Returns how many more milliseconds it can wait, or {@link Claim#FOREVER}. */
    long hold(Duration timeout) {
        if (heldSinceNs.isEmpty()) {
            heldSinceNs = OptionalLong.of(System.nanoTime());
        }
        return timeout.toMillis() - NANOSECONDS.toMillis(System.nanoTime() - heldSinceNs.getAsLong());
    }

    /** Tells whether it goes on waiting when the manager refuses the client's login. */
    boolean waitsThroughRefusal() {
        return false;
    }

    /** Ends it, as its caller waits no longer for a manager that is away. If it is on a silent link, it may still take effect. */
    void cancel(MessageQueueException why) {
        if (session.client.held.remove(this)) {
            giveUp(why);
        } else {
            result.completeExceptionally(outcomeUnknown(why));
        }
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
        session.client.retry(this);
    }
}
