package io.lanner.net.wire;

import io.lanner.spi.session.TransitAccount;
import io.lanner.spi.session.TransitAccount.Reservation;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.nio.AbstractNioChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Wire} has sent and its socket has not taken yet. Netty copies all that it is given to direct memory, so it is
 * given a slice at a time. The channel's event loop owns it.
 */
final class OutputQueue {
    static final int SLICE_BYTES = 32 << 10;

    /** @param bufferedBytes what it counts for among the buffers that have no reservation */
    private record Piece(
            ByteBuf bytes,
            Reservation reservation,
            int bufferedBytes,
            @Nullable Runnable whenWritten) {}

    private final Channel channel;
    private final Deque<Piece> pieces = new ArrayDeque<>();
    private final Deque<Reservation> reservations = new ArrayDeque<>();
    private final Pace pace = new Pace();
    private long unsentBytes;
    private long writtenBytes;
    private long bufferedBytes;

    OutputQueue(Channel channel) {
        this.channel = channel;
    }

    boolean isEmpty() {
        return pieces.isEmpty();
    }

    long unsentBytes() {
        return unsentBytes;
    }

    long writtenBytes() {
        return writtenBytes;
    }

    /** Returns what it counts for in {@link TransitAccount#addBuffered}. */
    long bufferedBytes() {
        return bufferedBytes;
    }

    boolean hasReservations() {
        return !reservations.isEmpty();
    }

    /** Takes a buffer, and a reservation to release once that has been written. */
    void add(ByteBuf bytes, Reservation reservation) {
        boolean reserved = !reservation.equals(Reservation.NONE);
        if (reserved && reservations.isEmpty()) {
            pace.restart(writtenBytes);
        }
        if (reserved) {
            reservations.add(reservation);
        }
        Piece piece = new Piece(bytes, reservation, reserved ? 0 : bytes.capacity(), null);
        pieces.add(piece);
        unsentBytes += bytes.readableBytes();
        bufferedBytes += piece.bufferedBytes();
    }

    /** Has a task run once all that has been added so far is in the socket, or never will be. */
    void whenWritten(Runnable task) {
        pieces.add(new Piece(Unpooled.EMPTY_BUFFER, Reservation.NONE, 0, task));
    }

    /** Writes as much as the socket takes, up to about a limit. */
    @SuppressWarnings("FutureReturnValueIgnored") // With the void promise, a failure comes to exceptionCaught.
    void write(long mostBytes) {
        long endBytes = writtenBytes + mostBytes;
        while (!pieces.isEmpty() && writtenBytes < endBytes && channel.isWritable()) {
            Runnable task = pieces.element().whenWritten();
            if (task != null) {
                channel.writeAndFlush(removeFirst()).addListener(written -> task.run());
                continue;
            }
            ByteBuf first = pieces.element().bytes();
            ByteBuf slice = first.readableBytes() > SLICE_BYTES ? first.readRetainedSlice(SLICE_BYTES) : removeFirst();
            unsentBytes -= slice.readableBytes();
            writtenBytes += slice.readableBytes();
            channel.writeAndFlush(slice, channel.voidPromise());
        }
    }

    /** Is called at each tick, and tells whether an answer has stalled and lost its turn. */
    boolean tick() {
        if (!hasReservations()) {
            return false;
        }
        // A socket says that it has room only when a third of its buffer is free, so a slow link would seem to have
        // stalled.
        if (!channel.isWritable() && channel.unsafe() instanceof AbstractNioChannel.NioUnsafe socket) {
            socket.forceFlush();
        }
        pace.tick(writtenBytes);
        return reservations.stream().anyMatch(pace::makeWay);
    }

    void discard() {
        while (!pieces.isEmpty()) {
            Runnable task = pieces.element().whenWritten();
            removeFirst().release();
            if (task != null) {
                task.run();
            }
        }
        unsentBytes = 0;
    }

    private ByteBuf removeFirst() {
        Piece piece = pieces.remove();
        bufferedBytes -= piece.bufferedBytes();
        if (!piece.reservation().equals(Reservation.NONE)) {
            reservations.remove().release();
        }
        return piece.bytes();
    }
}
