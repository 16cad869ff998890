package io.lanner.srmp.format;

import io.lanner.api.Delivery;
import io.lanner.api.FormatName;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.MessageId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One message as SRMP carries it, in either direction. A receipt is a message with a class, and a stream receipt has a
 * {@link io.lanner.spi.message.StreamMark} too.
 *
 * @param to an HTTP name
 * @param place null unless it is in a stream, as transactional messages are
 */
public record Post(
        FormatName to,
        Envelope message,
        Delivery delivery,
        boolean firstInTransaction,
        boolean lastInTransaction,
        @Nullable Place place) {
    /** The id of every message whose sender gave it none. */
    public static final MessageId NO_ID = new MessageId(new UUID(0, 0), 1);

    /** Returns the same post of another form of its message. */
    public Post with(Envelope other) {
        return new Post(to, other, delivery, firstInTransaction, lastInTransaction, place);
    }

    /**
     * A message's place in its stream, whose first is 1.
     *
     * @param stream {@code uid:GUID\NUMBER}, with the sending queue manager's GUID
     * @param receiptsTo where the stream's receipts go, which only its first message says
     */
    public record Place(
            String stream,
            long current,
            long previous,
            @Nullable FormatName receiptsTo) {}

    /** What became of a post. */
    public record Answer(Verdict verdict, String reason) {
        public static final Answer TAKEN = new Answer(Verdict.TAKEN, "");
    }

    /** What a sender does next. */
    public enum Verdict {
        /** It lets go of the message, unless that is in a stream: then only a receipt counts. */
        TAKEN,
        REFUSED,
        TOO_LARGE,

        /** It posts the message again later. */
        PUT_OFF
    }
}
