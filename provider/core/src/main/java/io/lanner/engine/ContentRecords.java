package io.lanner.engine;

import io.lanner.api.DeadLetter;
import io.lanner.api.MessageClass;
import io.lanner.spi.export.Origins;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import java.time.Instant;
import java.util.Optional;

/** The part of a message's {@link Records record} that holds the message, and how it died if it has. */
final class ContentRecords {
    private static final byte ALIVE = 0;
    private static final byte DEAD_IN_FORMAT_1 = 1;
    private static final byte DEAD = 2;

    private ContentRecords() {}

    /** Adds everything but the body, which follows. */
    static Encoder put(Encoder out, Content content) {
        DeadLetter dead = content.deadLetter;
        out.putByte(dead == null ? ALIVE : DEAD);
        if (dead != null) {
            out.putValue(dead.queue())
                    .putInt(dead.messageClass().code())
                    .putValue(dead.reason())
                    .putInt(dead.attempts())
                    .putValue(dead.origin().kind().name())
                    .putValue(dead.origin().clientId().orElse(null))
                    .putLong(dead.died().map(Instant::toEpochMilli).orElse(0L))
                    .putValue(dead.error().orElse(null));
        }
        return out.putBytes(content.message.head());
    }

    static Content read(Decoder in) {
        byte form = in.getByte();
        if (form == ALIVE) {
            return new Content(readMessage(in), null);
        }
        String queue = in.getString();
        MessageClass messageClass = MessageClass.of(in.getInt());
        String reason = in.getString();
        int attempts = in.getInt();
        if (form == DEAD_IN_FORMAT_1) {
            Envelope message = readMessage(in);
            DeadLetter.Origin origin = Origins.ofFormat1(queue, message);
            return new Content(
                    message,
                    new DeadLetter(origin, messageClass, reason, attempts, Optional.empty(), Optional.empty()));
        }
        DeadLetter dead = new DeadLetter(
                new DeadLetter.Origin(
                        DeadLetter.Kind.valueOf(in.getString()), queue, Optional.ofNullable(in.getStringOrNull())),
                messageClass,
                reason,
                attempts,
                Optional.of(in.getLong()).filter(ms -> ms != 0).map(Instant::ofEpochMilli),
                Optional.ofNullable(in.getStringOrNull()));
        return new Content(readMessage(in), dead);
    }

    private static Envelope readMessage(Decoder in) {
        return new Envelope(in.getBytes(), in.getRest());
    }
}
