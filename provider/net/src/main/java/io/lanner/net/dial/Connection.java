package io.lanner.net.dial;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Codec;
import io.lanner.net.wire.FailureCodec;
import io.lanner.net.wire.Frames;
import io.lanner.net.wire.ListenerClock;
import io.lanner.net.wire.Operation;
import io.lanner.net.wire.SendTime;
import io.lanner.net.wire.Welcome;
import io.lanner.net.wire.Wire;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.HeapRoom;
import io.lanner.spi.message.Received;
import io.lanner.spi.transfer.Identity;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The client's side of an admitted connection: it matches answers to calls. Its wire's event loop owns it. */
public final class Connection implements Wire.Receiver {
    private record Pending<R>(Codec<R> answer, Reply<R> reply) {}

    private final Wire wire;
    private final String endpoint;
    private final Welcome welcome;
    private final int maxCallBytes;
    private final ListenerClock clock;

    /** In the order that they were sent. */
    private final Map<Long, Pending<?>> pending = new LinkedHashMap<>();

    private final Deque<Runnable> awaitingTurn = new ArrayDeque<>();
    private Consumer<MessageQueueException> whenLost = cause -> {};
    private @Nullable MessageQueueException loss;
    private long lastCall;
    private boolean answered;

    Connection(Wire wire, String endpoint, Welcome welcome) {
        this.wire = wire;
        this.endpoint = endpoint;
        this.welcome = welcome;
        this.maxCallBytes = Frames.maxCallBytes(welcome.manager());
        this.clock = new ListenerClock(welcome.steadyNs(), System.nanoTime());
    }

    public Identity manager() {
        return welcome.manager();
    }

    public List<Long> appliedRequests() {
        return welcome.appliedRequests();
    }

    /** As {@link Wire#reads}. */
    public long reads() {
        return wire.reads();
    }

    public boolean isLost() {
        return loss != null;
    }

    public boolean hasAnswered() {
        return answered;
    }

    /** Sets who hears that the connection has ended, which they do before any unanswered call does. */
    public void whenLost(Consumer<MessageQueueException> listener) {
        whenLost = listener;
    }

    public <R> void call(long session, Call<R> call, Reply<R> reply) {
        if (loss != null) {
            reply.refused(loss);
            return;
        }
        long id = ++lastCall;
        Operation<R> operation = call.operation();
        SendTime sent = call.sent();
        try {
            wire.send(sent == null ? Frames.CALL : Frames.TIMED_CALL, maxCallBytes, out -> {
                if (sent != null) {
                    sent.write(out, clock);
                }
                call.arguments().accept(out.writeLong(id).writeLong(session).writeByte(operation.code()));
            });
        } catch (RuntimeException unsent) {
            reply.refused(unsent);
            return;
        }
        pending.put(id, new Pending<>(operation.answer(), reply));
    }

    /** Makes a call whose caller treats a lost answer as a failure like any other. */
    public <R> CompletableFuture<R> call(long session, Call<R> call) {
        CompletableFuture<R> result = new CompletableFuture<>();
        call(session, call, new Reply<>() {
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
                result.completeExceptionally(cause);
            }
        });
        return result;
    }

    /** Runs a task once a large message can be sent without waiting in the socket, or would be refused anyway. */
    public void awaitTurn(int bodyBytes, Runnable task) {
        if (loss != null || bodyBytes > manager().maxMessageBytes()) {
            task.run();
        } else {
            awaitingTurn.add(task);
            wire.send(Frames.TURN, Codec.INT, bodyBytes);
        }
    }

    /** As {@link Wire#whenWritten}. */
    public void whenWritten(Runnable task) {
        wire.whenWritten(task);
    }

    public void settle(long belowRequestId) {
        wire.send(Frames.SETTLE, Codec.LONG, belowRequestId);
    }

    public void close() {
        wire.close(new IOException("This end closed it"));
    }

    @Override
    public void received(byte kind, ByteBuf fields) {
        switch (kind) {
            case Frames.ANSWER, Frames.FAILURE -> {
                long id = fields.readLong();
                end(id, pendingCall(id), kind, fields);
                answered = true;
            }
            case Frames.TURN -> {
                if (awaitingTurn.isEmpty()) {
                    throw Frames.unexpected(kind);
                }
                awaitingTurn.remove().run();
            }
            case Frames.GOODBYE -> wire.close(FailureCodec.CODEC.readLast(fields));
            default -> throw Frames.unexpected(kind);
        }
    }

    @Override
    public void skipped(byte kind, ByteBuf beginning, MessageQueueException why, boolean forGood) {
        if (kind != Frames.ANSWER) {
            throw Frames.unexpected(kind);
        }
        long id = beginning.readLong();
        endAsTooLarge(id, pendingCall(id), why);
        answered = true;
    }

    /** A message is decoded into as much again, so a larger one would only starve the application until it had arrived. */
    @Override
    public long mostBytesWorthReading() {
        return Runtime.getRuntime().maxMemory() / 2;
    }

    @Override
    public void heartbeatReceived(long readingNs) {
        clock.heard(readingNs, System.nanoTime());
    }

    @Override
    public void closed(Throwable cause) {
        MessageQueueException lost = toLoss(cause);
        loss = lost;
        List<Pending<?>> unanswered = List.copyOf(pending.values());
        pending.clear();
        whenLost.accept(lost);
        unanswered.forEach(call -> call.reply().lost(lost));
        awaitingTurn.forEach(Runnable::run);
        awaitingTurn.clear();
    }

    private Pending<?> pendingCall(long id) {
        Pending<?> call = pending.get(id);
        if (call == null) {
            throw new CorruptedFrameException("There is no call " + id + " to answer");
        }
        return call;
    }

    /** A call stays pending until its frame has been read, so that a malformed one counts as a lost answer. */
    private <R> void end(long id, Pending<R> call, byte kind, ByteBuf fields) {
        if (kind == Frames.ANSWER) {
            R value = read(call.answer(), fields);
            try {
                if (value instanceof Optional<?> result && result.orElse(null) instanceof Received received) {
                    HeapRoom.checkToDecode(received.message());
                }
            } catch (MessageQueueException noRoom) {
                endAsTooLarge(id, call, noRoom);
                return;
            }
            pending.remove(id);
            call.reply().answered(value);
        } else {
            RuntimeException refusal = FailureCodec.CODEC.readLast(fields);
            pending.remove(id);
            call.reply().refused(refusal);
        }
    }

    private static <R> R read(Codec<R> answer, ByteBuf fields) {
        try {
            return answer.readLast(fields);
        } catch (OutOfMemoryError e) {
            throw new Wire.NoRoomToDecode(e);
        }
    }

    private void endAsTooLarge(long id, Pending<?> call, MessageQueueException why) {
        pending.remove(id);
        call.reply()
                .tooLarge(new MessageQueueException(
                        why.errorCode(), "This client cannot take the answer. " + why.getMessage(), why.getCause()));
    }

    private MessageQueueException toLoss(Throwable cause) {
        if (cause instanceof MessageQueueException failure
                && failure.errorCode() == ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED) {
            return failure;
        }
        return new UnreachableException(
                "The connection to " + endpoint + " was lost. " + Failures.describe(cause), cause);
    }
}
