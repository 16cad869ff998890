package io.lanner.net.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.net.transport.Timers;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.TransferBatch;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * When a client was given messages with timers, by the wall clock that their times go by and by one that never steps.
 * {@link ClockSkew} reads it at the other end.
 *
 * @param toleranceMs how wrong that wall clock may be without harm to their timers
 */
public record SendTime(long wallMs, long steadyNs, long toleranceMs) {
    /** Returns that of a message which has just been made, or null if it has no timers. */
    public static @Nullable SendTime of(Envelope message) {
        if (!message.hasTimers()) {
            return null;
        }
        // The time that making it took is no error of the clock. A longer time is taken for a step of that clock.
        long madeMs = System.currentTimeMillis() - message.timestamp();
        long madeNs = madeMs > 0 && madeMs <= Timers.MAX_TOLERANCE_MS ? MILLISECONDS.toNanos(madeMs) : 0;
        return new SendTime(
                message.timestamp(), System.nanoTime() - madeNs, Timers.toleranceMs(message, message.timestamp()));
    }

    /** Takes what the clock shows, which none of a batch's messages says, since they are of any age. */
    public static SendTime of(TransferBatch batch, long wallMs) {
        long steadyNs = System.nanoTime();
        long toleranceMs = batch.transfers().stream()
                .map(TransferBatch.Transfer::message)
                .filter(Objects::nonNull)
                .mapToLong(message -> Timers.toleranceMs(message, wallMs))
                .min()
                .orElse(Timers.MAX_TOLERANCE_MS);
        return new SendTime(wallMs, steadyNs, toleranceMs);
    }

    public void write(ByteBuf out, ListenerClock listener) {
        out.writeLong(wallMs)
                .writeLong(System.nanoTime() - steadyNs)
                .writeLong(listener.at(steadyNs))
                .writeLong(toleranceMs);
    }
}
