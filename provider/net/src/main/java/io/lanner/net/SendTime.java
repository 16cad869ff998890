package io.lanner.net;

import io.lanner.spi.Envelope;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * When a client was given messages with timers, by the wall clock that their times go by and by one that never steps.
 * {@link ClockSkew} reads it at the other end.
 */
record SendTime(long wallMs, long steadyNs) {
    /** Returns that of a message which has just been made, or null if it has no timers. */
    static @Nullable SendTime of(Envelope message) {
        return message.hasTimers() ? new SendTime(message.timestamp(), System.nanoTime()) : null;
    }

    void write(ByteBuf out, ListenerClock listener) {
        out.writeLong(wallMs).writeLong(System.nanoTime() - steadyNs).writeLong(listener.at(steadyNs));
    }
}
