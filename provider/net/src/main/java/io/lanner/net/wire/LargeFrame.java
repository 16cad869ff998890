package io.lanner.net.wire;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.HeapRoom;
import io.lanner.spi.session.TransitAccount;
import io.lanner.spi.session.TransitAccount.Reservation;
import io.lanner.support.Causes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * An arriving frame that needs a reservation. It waits for that, and then takes all of its memory at once, which fails without
 * harm to other threads. Without room it is skipped. Its wire's event loop owns it.
 */
final class LargeFrame {
    /** Fields are copied as they are decoded, and a message's head again as it is checked. */
    private static final int FIELDS_FACTOR = 3;

    /** Larger fields are kept out of direct memory. */
    private static final int MAX_POOLED_BYTES = 2 << 20;

    /** The heap is tried at ticks 0, 1, 2 and 4, and last at this one, since each failure costs a full collection. */
    private static final int LAST_TRY_TICK = 8;

    private enum State {
        WAITING,
        READING,
        SKIPPING
    }

    private final int length;
    private final int bodyBytes;
    private final int fieldBytes;
    private final boolean couldEverFit;
    private final Pace pace = new Pace();
    private final Reservation reservation;
    private State state = State.WAITING;
    private ByteBuf fields = Unpooled.EMPTY_BUFFER;
    private byte @Nullable [] body;
    private int arrivedBytes;
    private int ticksWithoutHeap;
    private boolean mayTryHeap = true;

    /** Reads the frame's length, and that of its body if that is detached. The input is left at the frame's own kind. */
    LargeFrame(ByteBuf input, TransitAccount account, AnnouncedFrame announced) {
        int whole = input.readInt();
        boolean detached = input.getByte(input.readerIndex()) == Frames.WITH_BODY;
        bodyBytes = detached ? input.skipBytes(1).readInt() : 0;
        length = detached ? whole - Frames.WITH_BODY_BYTES : whole;
        if (bodyBytes < 0 || bodyBytes >= length) {
            throw new CorruptedFrameException("A frame of " + whole + " bytes cannot have a body of " + bodyBytes);
        }
        fieldBytes = length - bodyBytes;
        long cost = cost(bodyBytes, fieldBytes);
        couldEverFit = account.couldEverTake(cost);
        reservation = cost > TransitAccount.MEDIUM_BYTES ? announced.take(cost, account) : account.reserve(cost);
    }

    /** Returns the heap that a frame needs until it has been decoded. */
    static long cost(int bodyBytes, int fieldBytes) {
        return bodyBytes + (long) FIELDS_FACTOR * fieldBytes;
    }

    Reservation reservation() {
        return reservation;
    }

    boolean isWaiting() {
        return state == State.WAITING;
    }

    /** Takes what it can of the input, and tells whether the frame has ended. The receiver then has had it, or heard why not. */
    boolean take(ByteBuf input, ByteBufAllocator allocator, Wire.Receiver receiver) {
        if (state == State.WAITING) {
            begin(input, allocator, receiver);
        }
        if (state == State.WAITING) {
            return false;
        }
        int count = Math.min(input.readableBytes(), length - arrivedBytes);
        if (state == State.SKIPPING) {
            input.skipBytes(count);
        } else {
            int ofFields = Math.min(count, fieldBytes - fields.writerIndex());
            fields.writeBytes(input, ofFields);
            if (body != null && count > ofFields) {
                input.readBytes(body, arrivedBytes + ofFields - fieldBytes, count - ofFields);
            }
        }
        arrivedBytes += count;
        if (arrivedBytes == length && state == State.READING) {
            pass(receiver);
        }
        return arrivedBytes == length;
    }

    /** Is called at each tick, and tells whether the frame has stalled and lost its turn. */
    boolean tick() {
        if (state == State.WAITING && reservation.granted().isDone()) {
            mayTryHeap |= Integer.bitCount(++ticksWithoutHeap) == 1;
        }
        if (state != State.READING) {
            return false;
        }
        pace.tick(arrivedBytes);
        return pace.makeWay(reservation);
    }

    /** Tells whether its sender is sure to be waiting for the answer, as that of a send with credit is not. */
    boolean mayBeRefused() {
        return length > TransitAccount.MEDIUM_BYTES;
    }

    void refuseAsTooSlow(Wire.Receiver receiver) {
        String why = "A frame of " + length + " bytes was arriving at " + Pace.RULE
                + ". Send it again, in parts, or over a faster network.";
        skip(fields, receiver, ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(why), false);
    }

    void release() {
        reservation.release();
        dropBuffers();
    }

    private void begin(ByteBuf input, ByteBufAllocator allocator, Wire.Receiver receiver) {
        if (!reservation.granted().isDone() || !mayTryHeap) {
            return;
        }
        try {
            reservation.granted().join();
            if (length > receiver.mostBytesWorthReading()) {
                skip(input, receiver, noRoom(null), true);
                return;
            }
            body = bodyBytes == 0 ? null : new byte[bodyBytes];
            fields = fieldBytes <= MAX_POOLED_BYTES
                    ? allocator.ioBuffer(fieldBytes, fieldBytes)
                    : Unpooled.wrappedBuffer(new byte[fieldBytes]).clear();
            state = State.READING;
        } catch (CompletionException refused) {
            if (!(Causes.of(refused) instanceof MessageQueueException why)) {
                throw refused;
            }
            skip(input, receiver, why, !couldEverFit);
        } catch (OutOfMemoryError e) {
            dropBuffers();
            mayTryHeap = false;
            if (ticksWithoutHeap >= LAST_TRY_TICK) {
                skip(input, receiver, noRoom(e), true);
            }
        }
    }

    private void pass(Wire.Receiver receiver) {
        try {
            DetachedBody.whileReading(
                    body, () -> receiver.receivedLarge(fields.readByte(), fields, length, reservation));
            dropBuffers();
        } catch (Wire.NoRoomToDecode e) {
            skip(fields.readerIndex(0), receiver, noRoom(e.error()), true);
        }
    }

    private void skip(ByteBuf start, Wire.Receiver receiver, MessageQueueException why, boolean forGood) {
        state = State.SKIPPING;
        ByteBuf beginning = start.slice(start.readerIndex(), Math.min(start.readableBytes(), fieldBytes));
        receiver.skipped(beginning.readByte(), beginning, why, forGood);
        release();
    }

    private MessageQueueException noRoom(@Nullable OutOfMemoryError cause) {
        return HeapRoom.refusal("receive a message of " + length + " bytes", cause);
    }

    private void dropBuffers() {
        fields.release();
        fields = Unpooled.EMPTY_BUFFER;
        body = null;
    }
}
