package io.lanner.net.server;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.ClockSkew;
import io.lanner.net.wire.Codec;
import io.lanner.net.wire.FailureCodec;
import io.lanner.net.wire.Frames;
import io.lanner.net.wire.Operation;
import io.lanner.net.wire.Operations;
import io.lanner.net.wire.Wire;
import io.lanner.spi.session.RemoteClient;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

/** Serves the calls of an admitted connection, in the order that they come. Its wire's event loop owns it. */
final class ServerConnection implements Wire.Receiver {
    /** Past this, later calls wait in the socket, and so their sender waits. */
    private static final int MAX_UNANSWERED_BYTES = 16 << 20;

    private static final Logger LOG = System.getLogger(ServerConnection.class.getName());

    private final Wire wire;
    private final RemoteClient client;
    private final CompletableFuture<Void> termination;
    private final ServedSessions sessions;
    private final String description;
    private final Executor browsers;
    private final Runnable whenClosed;
    private final ClockSkew skew = new ClockSkew();
    private long unansweredBytes;

    ServerConnection(Wire wire, RemoteClient client, String description, Executor browsers, Runnable whenClosed) {
        this.wire = wire;
        this.client = client;
        this.termination = client.watch();
        this.sessions = new ServedSessions(client, description);
        this.description = description;
        this.browsers = browsers;
        this.whenClosed = whenClosed;
    }

    void begin() {
        var unused = termination.whenComplete((nothing, failure) -> {
            EventLoops.offer(wire.loop(), this::proceed);
        });
    }

    @Override
    public boolean isBusy() {
        return unansweredBytes > MAX_UNANSWERED_BYTES || !wire.isWritable() || termination.isDone();
    }

    @Override
    public void received(byte kind, ByteBuf fields) {
        switch (kind) {
            case Frames.CALL -> serve(0, fields);
            case Frames.TIMED_CALL -> serve(skew.read(fields), fields);
            case Frames.SETTLE -> client.settle(Codec.LONG.readLast(fields));
            default -> throw Frames.unexpected(kind);
        }
    }

    @Override
    public void closed(Throwable cause) {
        whenClosed.run();
        client.close();
        boolean ordinary = cause instanceof IOException || cause instanceof MessageQueueException;
        LOG.log(
                ordinary ? Level.DEBUG : Level.WARNING,
                () -> "Closed the connection of " + description + ". " + Failures.describe(cause));
    }

    /**
     * A client that the manager has ended first gets the answers that are on their way, such as that to changing its
     * own password.
     */
    private void proceed() {
        if (!termination.isDone()) {
            wire.resume();
        } else if (unansweredBytes == 0) {
            var unused = termination.exceptionally(reason -> {
                wire.sayGoodbye(Failures.forClient(reason));
                return null;
            });
        }
    }

    private void serve(long skewMs, ByteBuf call) {
        serve(call.readLong(), call.readLong(), Operations.read(call), call, skewMs);
    }

    private <R> void serve(long call, long session, Operation<R> operation, ByteBuf arguments, long skewMs) {
        // Counting a claim could hold up the call that it waits for. The number of readers bounds claims instead.
        int bytes =
                operation.mode() == Operation.Mode.WAITING ? 0 : Frames.CALL_OVERHEAD_BYTES + arguments.readableBytes();
        CompletableFuture<R> result = invoke(session, operation, arguments, skewMs);
        if (result.isDone()) {
            answer(call, session, operation, result);
            return;
        }
        unansweredBytes += bytes;
        var unused = result.whenComplete((value, failure) -> EventLoops.offer(wire.loop(), () -> {
            unansweredBytes -= bytes;
            answer(call, session, operation, result);
            proceed();
        }));
    }

    private <R> CompletableFuture<R> invoke(long sessionId, Operation<R> operation, ByteBuf arguments, long skewMs) {
        try {
            Operation.Invocation<R> invocation = operation.read(arguments, skewMs);
            RemoteClient.PipelinedSession session = sessions.sessionFor(sessionId, operation);
            if (operation.mode() == Operation.Mode.BLOCKING) {
                return completedFuture(session).thenComposeAsync(invocation::on, browsers);
            }
            return invocation.on(session);
        } catch (MessageQueueException | IllegalArgumentException refusal) {
            return failedFuture(refusal);
        }
    }

    private <R> void answer(long call, long session, Operation<R> operation, CompletableFuture<R> result) {
        try {
            R value = result.join();
            sessions.served(session, operation);
            wire.send(
                    Frames.ANSWER,
                    Frames.MAX_ANSWER_BYTES,
                    out -> operation.answer().write(out.writeLong(call), value));
        } catch (CompletionException e) {
            refuse(call, Failures.forClient(e));
        } catch (RuntimeException e) {
            // The call took effect, so no refusal would be true. The client knows what to do about a lost answer.
            wire.close(new IllegalStateException("Cannot answer a call. " + Failures.describe(e), e));
        }
    }

    private void refuse(long call, RuntimeException refusal) {
        // A session that the manager has just closed is the client's to restore, and not an error of its caller's.
        boolean terminated = client.isEnded()
                && refusal instanceof MessageQueueException failure
                && failure.errorCode() != ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED;
        if (!terminated) {
            wire.send(
                    Frames.FAILURE,
                    Frames.MAX_ANSWER_BYTES,
                    out -> FailureCodec.CODEC.write(out.writeLong(call), refusal));
        }
    }
}
