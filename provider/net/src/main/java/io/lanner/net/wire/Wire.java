package io.lanner.net.wire;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.spi.session.TransitAccount;
import io.lanner.spi.session.TransitAccount.Reservation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.io.EOFException;
import java.util.concurrent.CompletableFuture;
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

        /** Takes a frame that has needed a reservation. It releases that, unless it throws. */
        default void receivedLarge(byte kind, ByteBuf fields, int frameBytes, Reservation reservation) {
            received(kind, fields);
            reservation.release();
        }

        /**
         * Hears of a frame that there is no room for.
         *
         * @param beginning the first few thousand bytes of its fields
         * @param forGood whether it would be skipped again
         */
        default void skipped(byte kind, ByteBuf beginning, MessageQueueException why, boolean forGood) {
            throw why;
        }

        /** A larger frame is skipped without trying the heap. */
        default long mostBytesWorthReading() {
            return Long.MAX_VALUE;
        }

        /** Is called once, and never from within another call to the receiver. */
        void closed(Throwable cause);

        /** Hears a heartbeat's reading of the other end's steady clock. */
        default void heartbeatReceived(long readingNs) {}

        /** Tells whether frames must wait, until {@link Wire#resume} or until more of the output has been written. */
        default boolean isBusy() {
            return false;
        }
    }

    /** What a receiver throws to have a large frame skipped after all. The frame must not have had any effect. */
    public static final class NoRoomToDecode extends RuntimeException {
        private static final long serialVersionUID = 1;

        public NoRoomToDecode(OutOfMemoryError cause) {
            super(cause);
        }

        OutOfMemoryError error() {
            return (OutOfMemoryError) requireNonNull(getCause());
        }
    }

    /** How often a large frame is looked at, and how often the other end hears from this one while frames wait. */
    static final int TICK_MS = 100;

    private static final int MISSED_HEARTBEATS = 3;

    /** How much is still read while frames wait, so that heartbeats are heard. */
    private static final int BACKLOG_BYTES = TransitAccount.SMALL_BYTES;

    /** The most that is written before the loop's other connections have their turn. */
    private static final int TURN_BYTES = 1 << 20;

    private static final int READS_PER_TURN = 16;

    private static final int FIRST_BATCH_BYTES = 2048;

    private final Channel channel;
    private final Runnable flushTask = this::flush;
    private final OutputQueue output;
    private final AnnouncedFrame announced = new AnnouncedFrame();
    private TransitAccount account = TransitAccount.UNLIMITED;
    private Receiver receiver;
    private int maxFrameBytes = Frames.MAX_HANDSHAKE_BYTES;
    private ByteBuf input = Unpooled.EMPTY_BUFFER;

    /** The frames that have been sent since the last flush. */
    private @Nullable ByteBuf batch;

    private @Nullable LargeFrame large;

    /** What the account has been told that the input and the output hold. */
    private long bufferedBytes;

    private boolean ticking;
    private boolean writeOffered;
    private boolean reading;
    private boolean closed;
    private @Nullable Future<?> heartbeat;
    private int silentBeats;
    private long reads;
    private long lastWrittenBytes;

    public Wire(Channel channel, Receiver receiver) {
        this.channel = channel;
        this.receiver = receiver;
        this.output = new OutputQueue(channel);
        channel.config().setRecvByteBufAllocator(new ReadSizes().maxMessagesPerRead(READS_PER_TURN));
    }

    public EventLoop loop() {
        return channel.eventLoop();
    }

    /** Returns how much has been sent that the socket has had no room for. */
    public long unsentBytes() {
        return output.unsentBytes();
    }

    public boolean isClosed() {
        return closed;
    }

    /** Returns a number that rises whenever anything arrives, and while what has arrived waits for memory. */
    public long reads() {
        return reads;
    }

    public void handTo(Receiver next, int nextMaxFrameBytes) {
        receiver = next;
        maxFrameBytes = nextMaxFrameBytes;
    }

    /** Has its buffers counted, and its large frames wait for their turn. It is called before any has been sent or has arrived. */
    public void chargeTo(TransitAccount next) {
        account.addBuffered(-bufferedBytes);
        next.addBuffered(bufferedBytes);
        account = next;
    }

    /** Serves a {@link Frames#TURN}. A refusal is answered alike, as the frame itself then gets the reason. */
    public void awaitTurn(int bodyBytes) {
        if (bodyBytes < 0 || bodyBytes > maxFrameBytes) {
            throw new CorruptedFrameException("No frame can have a body of " + bodyBytes + " bytes");
        }
        var unused = announced
                .reserve(bodyBytes, account)
                .granted()
                .whenComplete(
                        (granted, refusal) -> EventLoops.offer(loop(), () -> send(Frames.TURN, Codec.INT, bodyBytes)));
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
        send(kind, maxBytes, fields, Reservation.NONE);
    }

    /** Does the same, and releases a reservation once the frame has left or is sure not to. */
    public void send(byte kind, int maxBytes, Consumer<ByteBuf> fields, Reservation reservation) {
        Reservation unqueued = reservation;
        try {
            if (closed) {
                return;
            }
            ByteBuf out = batch();
            int start = out.writerIndex();
            byte[] body = encode(out, kind, maxBytes, fields);
            if (body != null || !reservation.equals(Reservation.NONE)) {
                queueLarge(out, start, body, reservation);
                unqueued = Reservation.NONE;
                write();
            } else if (out.writerIndex() >= (account.areBuffersFull() ? FIRST_BATCH_BYTES : OutputQueue.SLICE_BYTES)) {
                flush();
            }
        } finally {
            unqueued.release();
        }
    }

    /** Flushes, and runs a task once every frame that has been sent is in the socket, or the connection has failed. */
    public void whenWritten(Runnable task) {
        if (closed) {
            task.run();
            return;
        }
        endBatch();
        output.whenWritten(task);
        write();
    }

    /** Passes on the frames that are waiting, for as long as the receiver takes them. */
    public void resume() {
        if (reading || closed) {
            return;
        }
        reading = true;
        try {
            boolean more = true;
            while (more && !closed) {
                more = large != null ? continueLarge(large) : !receiver.isBusy() && takeFrame();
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
        output.discard();
        countBuffers();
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
        if (channel.isWritable()) {
            writeLater();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close(new EOFException("The other end closed the connection"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        close(cause);
    }

    /** Takes the next frame, or begins a large one, and tells whether enough of it had arrived. */
    private boolean takeFrame() {
        if (input.readableBytes() < Integer.BYTES) {
            return false;
        }
        int length = input.getInt(input.readerIndex());
        if (length < 1 || length > maxFrameBytes) {
            throw new CorruptedFrameException("A frame has 1 to " + maxFrameBytes + " bytes, not " + length);
        }
        // A mere length reserves nothing, and a frame that is skipped is answered by its beginning.
        if (input.readableBytes() - Integer.BYTES < Math.min(length, TransitAccount.SMALL_BYTES)) {
            return false;
        }
        if (length <= TransitAccount.SMALL_BYTES) {
            pass(input.readSlice(input.readInt()));
            return true;
        }
        large = new LargeFrame(input, account, announced);
        CompletableFuture<Void> turn = large.reservation().granted();
        if (!turn.isDone()) {
            var unused = turn.whenComplete((granted, refusal) -> EventLoops.offer(loop(), this::resume));
        }
        return true;
    }

    private boolean continueLarge(LargeFrame frame) {
        boolean ended = frame.take(input, channel.alloc(), receiver);
        if (ended) {
            large = null;
        }
        return ended;
    }

    private void pass(ByteBuf frame) {
        byte kind = frame.readByte();
        if (kind == Frames.HEARTBEAT) {
            receiver.heartbeatReceived(Codec.LONG.readLast(frame));
        } else {
            receiver.received(kind, frame);
        }
    }

    private boolean areFramesWaiting() {
        return large != null ? large.isWaiting() : input.isReadable() && receiver.isBusy();
    }

    private void tidyInput() {
        if (closed) {
            announced.release();
        }
        if (closed && large != null) {
            large.release();
            large = null;
        }
        if (closed || !input.isReadable()) {
            input.release();
            input = Unpooled.EMPTY_BUFFER;
        } else if (input.refCnt() == 1) {
            input.discardSomeReadBytes();
        }
        boolean waiting = areFramesWaiting();
        boolean enough = input.readableBytes() >= BACKLOG_BYTES || (large != null && waiting);
        channel.config().setAutoRead(!waiting || !enough);
        countBuffers();
        if (waiting || large != null || announced.exists()) {
            keepTicking();
        }
    }

    private void countBuffers() {
        long bytes = input.capacity() + output.bufferedBytes();
        if (bytes != bufferedBytes) {
            account.addBuffered(bytes - bufferedBytes);
            bufferedBytes = bytes;
        }
    }

    /** Writes a frame at the end of a batch, and returns the body that it has left out, if any. */
    private static byte @Nullable [] encode(ByteBuf out, byte kind, int maxBytes, Consumer<ByteBuf> fields) {
        int start = out.writerIndex();
        int end = start;
        try {
            fields.accept(out.writeInt(0).writeByte(kind));
            byte[] body = DetachedBody.takeWritten();
            long length = (long) out.writerIndex() - start - Integer.BYTES;
            length += body == null ? 0 : (long) Frames.WITH_BODY_BYTES + body.length;
            if (length > maxBytes) {
                throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE.because(
                        "A frame of " + length + " bytes is over the protocol's limit of " + maxBytes + " bytes.");
            }
            end = out.setInt(start, (int) length).writerIndex();
            return body;
        } catch (OutOfMemoryError e) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, "No memory for a frame. " + Failures.describe(e), e);
        } finally {
            if (end == start) {
                var unused = DetachedBody.takeWritten();
            }
            out.writerIndex(end);
        }
    }

    /** Ends the batch with the frame that starts at an index. */
    private void queueLarge(ByteBuf out, int start, byte @Nullable [] body, Reservation reservation) {
        batch = null;
        if (body == null) {
            output.add(out, reservation);
            return;
        }
        int kindIndex = start + Integer.BYTES;
        ByteBuf header = Unpooled.buffer(Frames.WITH_BODY_BYTES)
                .writeByte(Frames.WITH_BODY)
                .writeInt(body.length);
        output.add(
                Unpooled.wrappedBuffer(out.readRetainedSlice(kindIndex), header, out, Unpooled.wrappedBuffer(body)),
                reservation);
    }

    private ByteBuf batch() {
        if (batch == null) {
            batch = channel.alloc().ioBuffer(FIRST_BATCH_BYTES);
            EventLoops.offer(loop(), flushTask);
        }
        return batch;
    }

    private void flush() {
        endBatch();
        write();
    }

    private void endBatch() {
        if (batch != null) {
            output.add(batch, Reservation.NONE);
            batch = null;
        }
    }

    private void write() {
        output.write(TURN_BYTES);
        countBuffers();
        if (!output.isEmpty() && channel.isWritable()) {
            writeLater();
        }
        if (output.hasReservations()) {
            keepTicking();
        }
    }

    /** The receiver may have been waiting for the output to shrink. */
    private void writeLater() {
        if (!writeOffered) {
            writeOffered = EventLoops.offer(loop(), () -> {
                writeOffered = false;
                write();
                resume();
            });
        }
    }

    private void keepTicking() {
        if (!ticking && !closed && !loop().isShuttingDown()) {
            ticking = true;
            var unused = loop().schedule(this::tick, TICK_MS, MILLISECONDS);
        }
    }

    private void tick() {
        ticking = false;
        if (closed) {
            return;
        }
        if (announced.exists()) {
            announced.tick();
        }
        if (output.tick()) {
            close(new TimeoutException("It was reading an answer at " + Pace.RULE));
        } else if (large != null && large.tick()) {
            endSlowFrame(large);
        } else if (areFramesWaiting()) {
            // Neither end must take the other for silent.
            reads++;
            sendHeartbeat();
        }
        write();
        resume();
    }

    private void endSlowFrame(LargeFrame frame) {
        try {
            if (frame.mayBeRefused()) {
                frame.refuseAsTooSlow(receiver);
            } else {
                close(new TimeoutException("It was sending a frame at " + Pace.RULE));
            }
        } catch (RuntimeException e) {
            close(e);
        }
    }

    private void beat(long intervalMs) {
        // While this end does not read, it cannot hear. That the other end takes what is written must do instead.
        if (!channel.config().isAutoRead() && (isWritten() || output.writtenBytes() > lastWrittenBytes)) {
            silentBeats = 0;
        }
        lastWrittenBytes = output.writtenBytes();
        if (silentBeats++ == MISSED_HEARTBEATS) {
            close(new TimeoutException(MISSED_HEARTBEATS + " heartbeats of " + intervalMs + " ms were missed"));
        } else {
            sendHeartbeat();
        }
    }

    /** Tells whether the socket has taken all but a few thousand bytes of what has been sent. */
    public boolean isWritten() {
        return output.isEmpty() && channel.isWritable();
    }

    private void sendHeartbeat() {
        if (isWritten()) {
            send(Frames.HEARTBEAT, Codec.LONG, System.nanoTime());
        }
    }

    /** Reads little at a time while buffers are short, since what a read leaves over may have to wait. */
    @SuppressWarnings("deprecation") // Netty's own allocators return this kind of handle.
    private final class ReadSizes extends AdaptiveRecvByteBufAllocator {
        @Override
        public Handle newHandle() {
            return new DelegatingHandle(super.newHandle()) {
                @Override
                public ByteBuf allocate(ByteBufAllocator allocator) {
                    return allocator.ioBuffer(account.areBuffersFull() ? Math.min(guess(), BACKLOG_BYTES) : guess());
                }
            };
        }
    }
}
