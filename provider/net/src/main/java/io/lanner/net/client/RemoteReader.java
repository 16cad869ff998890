package io.lanner.net.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.flow.PrefetchWindow;
import io.lanner.net.flow.UnconfirmedDeliveries;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.RecreatedException;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a reconnecting session knows of one reader. Its client's loop owns it, except for whether it holds a message:
 * callers ask that on their own threads, and its monitor guards it.
 */
final class RemoteReader {
    /** What the session's user calls it. It is the same on every connection. */
    final long id;

    /** The reader that it is a copy of, or null if it was opened. */
    final @Nullable RemoteReader original;

    final ReaderSpec spec;
    final PrefetchWindow window = new PrefetchWindow();

    private final Supplier<Call<Long>> opening;

    /** Its last claim that the loop has seen. */
    private @Nullable ClaimRequest<?> claim;

    /** What the manager calls it on this connection. */
    private long remoteId;

    private @Nullable MessageQueueException failure;

    /** Whether its next claim must say that its queue has lost its messages. */
    private boolean lostMessages;

    /** Completes when the acknowledgment of its last recoverable message is in the socket. */
    private volatile CompletableFuture<Void> lastAcknowledgment = completedFuture(null);

    private boolean cursorMoved;
    private boolean holds;

    /** How often it has released its message, which tells an answer to a claim that has since been released. */
    private long releases;

    RemoteReader(long id, ReaderSpec given) {
        this.id = id;
        this.original = null;
        this.spec =
                given.source().isTopic() && !given.kind().isNamed() ? given.withSubscription(Long.toString(id)) : given;
        this.opening = () -> Operations.OPEN_READER.with(spec);
    }

    RemoteReader(long id, RemoteReader source, long jmsSession) {
        this.id = id;
        this.original = source;
        this.spec = source.spec;
        this.opening = () -> Operations.COPY_READER.with(source.remoteId(), jmsSession);
    }

    /** Returns the call that opens it, or throws why it cannot be opened. */
    Call<Long> opening() {
        if (cursorMoved) {
            throw ErrorCode.MQ_ERROR_INVALID_HANDLE.because("Its cursor's position was lost. Create another cursor.");
        }
        return opening.get();
    }

    void opened(long asId) {
        remoteId = asId;
        failure = null;
    }

    /** Has every later call fail, unless it is opened again. */
    void fail(MessageQueueException why) {
        failure = why;
    }

    void beginClaim(ClaimRequest<?> request) {
        claim = request;
    }

    void timeOutClaim() {
        if (claim != null) {
            claim.timeOut();
        }
    }

    UnconfirmedDeliveries.Messages messages(List<Long> lookupIds) {
        return new UnconfirmedDeliveries.Messages(spec, lookupIds);
    }

    CompletableFuture<Void> lastAcknowledgment() {
        return lastAcknowledgment;
    }

    void acknowledging(CompletableFuture<Void> written) {
        lastAcknowledgment = written;
    }

    /** Tells whether what it reads lasts only as long as the manager keeps its session. */
    boolean readsItsOwn() {
        return spec.source().isTemporary()
                || (spec.source().isTopic() && !spec.kind().isDurable());
    }

    void markMessagesLost() {
        lostMessages = true;
    }

    /** Throws, once, if its queue has been made anew. */
    void reportLoss() {
        if (lostMessages) {
            lostMessages = false;
            throw new RecreatedException((spec.source().isTopic() ? "The subscription to '" : "The temporary queue '")
                    + spec.source()
                    + "' was lost with any messages that it had: the queue manager has restarted, or was out of reach"
                    + " for longer than the URL's timeout. It has been made anew, and this consumer can go on.");
        }
    }

    void endClaim() {
        if (claim != null) {
            claim.end();
        }
    }

    boolean hasMovedCursor() {
        return cursorMoved;
    }

    boolean isOpen() {
        return failure == null;
    }

    long remoteId() {
        if (failure != null) {
            throw failure;
        }
        return remoteId;
    }

    synchronized boolean holds() {
        return holds;
    }

    synchronized long releases() {
        return releases;
    }

    synchronized void found(Claim by, long releasesBefore) {
        cursorMoved |= by.position() == Claim.Position.CURSOR_CURRENT || by.position() == Claim.Position.CURSOR_NEXT;
        holds = !by.peek() && releases == releasesBefore;
    }

    /** The manager has put its message back. A claim that is under way still counts. */
    synchronized void lose() {
        holds = false;
    }

    synchronized void release() {
        holds = false;
        releases++;
    }
}
