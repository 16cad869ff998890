package io.lanner.engine.record;

import io.lanner.api.DeadLetter;
import io.lanner.api.MessageClass;
import io.lanner.log.Change;
import io.lanner.spi.export.Origins;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A message, and how it died if it has: {@code entry? form:1 deadLetter? head:bytes body}.
 *
 * @param entry its place, or null if it is a body that several queues hold or that a prepared branch has sent
 */
public record ContentRecord(
        @Nullable EntryRecord entry,
        Envelope message,
        @Nullable DeadLetter deadLetter) implements StoredRecord {
    private static final byte ALIVE = 0;
    private static final byte DEAD_IN_FORMAT_1 = 1;
    private static final byte DEAD = 2;

    /** Reads a message's or a body's record, of whose body there may be only the beginning. */
    public static ContentRecord read(byte[] record) {
        Decoder in = new Decoder(record);
        EntryRecord entry = in.getByte() == RecordType.MESSAGE.code() ? EntryRecord.read(in) : null;
        byte form = in.getByte();
        if (form == ALIVE) {
            return new ContentRecord(entry, readMessage(in), null);
        }
        String queue = in.getString();
        MessageClass messageClass = MessageClass.of(in.getInt());
        String reason = in.getString();
        int attempts = in.getInt();
        if (form == DEAD_IN_FORMAT_1) {
            Envelope message = readMessage(in);
            DeadLetter.Origin origin = Origins.ofFormat1(queue, message);
            return new ContentRecord(
                    entry,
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
        return new ContentRecord(entry, readMessage(in), dead);
    }

    @Override
    public RecordType type() {
        return entry == null ? RecordType.BODY : RecordType.MESSAGE;
    }

    /** Writes everything but the body, which {@link #putIn} adds without copying it. */
    @Override
    public void write(Encoder out) {
        if (entry != null) {
            entry.write(out);
        }
        out.putByte(deadLetter == null ? ALIVE : DEAD);
        if (deadLetter != null) {
            out.putValue(deadLetter.queue())
                    .putInt(deadLetter.messageClass().code())
                    .putValue(deadLetter.reason())
                    .putInt(deadLetter.attempts())
                    .putValue(deadLetter.origin().kind().name())
                    .putValue(deadLetter.origin().clientId().orElse(null))
                    .putLong(deadLetter.died().map(Instant::toEpochMilli).orElse(0L))
                    .putValue(deadLetter.error().orElse(null));
        }
        out.putBytes(message.head());
    }

    @Override
    public Change putIn(Change change, long id) {
        return change.put(RecordKeys.key(id), encode(), message.body());
    }

    private static Envelope readMessage(Decoder in) {
        return new Envelope(in.getBytes(), in.getRest());
    }
}
