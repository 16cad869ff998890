package io.lanner.net.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.io.EOFException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection: frames in and out, and heartbeats. Its channel's event loop owns it.
 *
 * <p>It does not extend Netty's frame decoders, which ask for more input whenever they pass nothing on, and so cannot
 * leave frames waiting.
 */
public final class Wire extends ChannelInboundHandlerAdapter {
    /** Takes the frames. What it throws closes the connection. */
    public interface Receiver {
        /** The fields are valid only during the call. */
        void received(byte kind, ByteBuf fields);

        /** Is called once, and never from within another call to the receiver. */
        void closed(Throwable cause);

        /** Hears a heartbeat's reading of the other end's steady clock. */
        default void heartbeatReceived(long readingNs) {}

        /** Tells whether frames must wait, until {@link Wire#resume} or until the channel is writable again. */
        default boolean isBusy() {
            return false;
        }
    }

    private static final int MISSED_HEARTBEATS = 3;

    /** How much is still read while frames wait, so that heartbeats are heard. */
    private static final int BACKLOG_BYTES = 256 << 10;

    /** The most that is written at once, so that the progress of a large frame shows. */
    private static final int SLICE_BYTES = 64 << 10;

    private static final int FIRST_BATCH_BYTES = 2048;

    private final Channel channel;
    private final Runnable flushTask = this::flush;
    private Receiver receiver;
    private int maxFrameBytes = Frames.MAX_HANDSHAKE_BYTES;
    private ByteBuf input = Unpooled.EMPTY_BUFFER;

    /** The frames that have been sent since the last flush. */
    private @Nullable ByteBuf batch;

    private boolean reading;
    private boolean closed;
    private @Nullable Future<?> heartbeat;
    private int silentBeats;
    private long reads;
    private long lastUnsentBytes;

    public Wire(Channel channel, Receiver receiver) {
        this.channel = channel;
        this.receiver = receiver;
    }

    public EventLoop loop() {
        return channel.eventLoop();
    }

    public boolean isWritable() {
        return channel.isWritable();
    }

    public boolean isClosed() {
        return closed;
    }

    /** Returns a number that rises whenever anything arrives. */
    public long reads() {
        return reads;
    }

    public void handTo(Receiver next, int nextMaxFrameBytes) {
        receiver = next;
        maxFrameBytes = nextMaxFrameBytes;
    }

    public void startHeartbeat(long intervalMs) {
        // With a fixed delay, a pause of this JVM counts as one beat however long it is.
        heartbeat = loop().scheduleWithFixedDelay(() -> beat(intervalMs), intervalMs, intervalMs, MILLISECONDS);
    }

    public <T> void send(byte kind, Codec<T> codec, T value) {
        send(kind, Frames.MAX_ANSWER_BYTES, out -> codec.write(out, value));
    }

    /**
     * Adds a frame to those that leave together once the loop has run its waiting tasks. If it throws, nothing is sent.
     */
    public void send(byte kind, int maxBytes, Consumer<ByteBuf> fields) {
        if (closed) {
            return;
        }
        ByteBuf out = batch();
        int start = out.writerIndex();
        int end = start;
        try {
            fields.accept(out.writeInt(0).writeByte(kind));
            int length = out.writerIndex() - start - Integer.BYTES;
            if (length > maxBytes) {
                throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE.because(
                        "A frame of " + length + " bytes is over the protocol's limit of " + maxBytes + " bytes.");
            }
            end = out.setInt(start, length).writerIndex();
        } catch (OutOfMemoryError e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, "No memory for a frame. " + Failures.describe(e), e);
        } finally {
            out.writerIndex(end);
        }
        if (end >= SLICE_BYTES) {
            flush();
        }
    }

    /** Passes on the frames that are waiting, for as long as the receiver takes them. */
    public void resume() {
        if (reading || closed) {
            return;
        }
        reading = true;
        try {
            while (!closed && !receiver.isBusy() && hasFrame()) {
                pass(input.readSlice(input.readInt()));
            }
        } catch (IndexOutOfBoundsException e) {
            close(new CorruptedFrameException("A frame is cut short, or has an unknown code"));
        } catch (RuntimeException e) {
            close(e);
        } finally {
            reading = false;
            tidyInput();
        }
    }

    /** Tells the other end why, and closes. */
    public void sayGoodbye(RuntimeException reason) {
        send(Frames.GOODBYE, FailureCodec.CODEC, reason);
        close(reason);
    }

    /** Closes, after writing as much as the socket takes at once. */
    public void close(Throwable cause) {
        if (closed) {
            return;
        }
        closed = true;
        flush();
        if (heartbeat != null) {
            heartbeat.cancel(false);
        }
        if (!reading) {
            tidyInput();
        }
        var unused = channel.close();
        if (!EventLoops.offer(loop(), () -> receiver.closed(cause))) {
            receiver.closed(cause);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        if (closed) {
            ((ByteBuf) bytes).release();
            return;
        }
        silentBeats = 0;
        reads++;
        input = ByteToMessageDecoder.MERGE_CUMULATOR.cumulate(context.alloc(), input, (ByteBuf) bytes);
        resume();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        // Later, as this is called from within a write.
        EventLoops.offer(loop(), this::resume);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close(new EOFException("The other end closed the connection"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        close(cause);
    }

    private boolean hasFrame() {
        if (input.readableBytes() < Integer.BYTES) {
            return false;
        }
        int length = input.getInt(input.readerIndex());
        if (length < 1 || length > maxFrameBytes) {
            throw new CorruptedFrameException("A frame has 1 to " + maxFrameBytes + " bytes, not " + length);
        }
        int missing = Integer.BYTES + length - input.readableBytes();
        if (missing > SLICE_BYTES && input.writableBytes() < SLICE_BYTES) {
            // Doubling copies a large frame less than Netty's steps would, and a mere length allocates nothing.
            input.ensureWritable(Math.min(missing, input.readableBytes()), false);
        }
        return missing <= 0;
    }

    private void pass(ByteBuf frame) {
        byte kind = frame.readByte();
        if (kind == Frames.HEARTBEAT) {
            receiver.heartbeatReceived(Codec.LONG.readLast(frame));
        } else {
            receiver.received(kind, frame);
        }
    }

    private void tidyInput() {
        if (closed || !input.isReadable()) {
            input.release();
            input = Unpooled.EMPTY_BUFFER;
        } else if (input.refCnt() == 1) {
            input.discardSomeReadBytes();
        }
        channel.config().setAutoRead(!receiver.isBusy() || input.readableBytes() < BACKLOG_BYTES);
    }

    private ByteBuf batch() {
        if (batch == null) {
            batch = channel.alloc().ioBuffer(FIRST_BATCH_BYTES);
            EventLoops.offer(loop(), flushTask);
        }
        return batch;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // With the void promise, a failure comes to exceptionCaught.
    private void flush() {
        ByteBuf out = batch;
        if (out == null) {
            return;
        }
        batch = null;
        while (out.readableBytes() > SLICE_BYTES) {
            channel.write(out.readRetainedSlice(SLICE_BYTES), channel.voidPromise());
        }
        channel.writeAndFlush(out, channel.voidPromise());
    }

    private void beat(long intervalMs) {
        // While this end does not read, it cannot hear. That the other end takes what is written must do instead.
        long unsentBytes = channel.bytesBeforeWritable();
        if (!channel.config().isAutoRead() && (unsentBytes == 0 || unsentBytes < lastUnsentBytes)) {
            silentBeats = 0;
        }
        lastUnsentBytes = unsentBytes;
        if (silentBeats++ == MISSED_HEARTBEATS) {
            close(new TimeoutException(MISSED_HEARTBEATS + " heartbeats of " + intervalMs + " ms were missed"));
        } else if (channel.isWritable()) {
            send(Frames.HEARTBEAT, Codec.LONG, System.nanoTime());
        }
    }
}
