package io.lanner.srmp.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lanner.api.ErrorCode;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Message ids and correlation ids. One of the latter has 20 bytes, and is usually one of the former: a GUID as Windows
 * lays it out, and a number. Short text travels in it too, padded with zeros.
 */
final class SrmpIds {
    static final String GUID = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

    private static final int BYTES = 20;
    private static final Pattern ID = Pattern.compile("(?i)uuid:(\\d{1,10})@(" + GUID + ")");

    /** A random GUID has a byte above ASCII, so no message id looks like this. */
    private static final Pattern PADDED_TEXT = Pattern.compile("([ -~]*+)\\x00*+");

    private SrmpIds() {}

    static String write(MessageId id) {
        return "uuid:" + Integer.toUnsignedString(id.number()) + "@" + id.incarnation();
    }

    static MessageId read(Element id) {
        Matcher parts = ID.matcher(id.text());
        if (!parts.matches()) {
            throw new IllegalArgumentException("<id> is not of the form uuid:NUMBER@GUID.");
        }
        return new MessageId(UUID.fromString(parts.group(2)), Integer.parseUnsignedInt(parts.group(1)));
    }

    /** Returns the message that a correlation id names, if it names one. */
    static Optional<MessageId> named(@Nullable Object correlationId) {
        try {
            return Optional.ofNullable(Headers.correlationText(correlationId)).map(MessageId::parse);
        } catch (IllegalArgumentException other) {
            return Optional.empty();
        }
    }

    static String writeCorrelation(@Nullable Object correlationId) {
        byte[] bytes = named(correlationId).map(SrmpIds::bytesOf).orElseGet(() -> ownBytes(correlationId));
        return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, BYTES));
    }

    /** Returns null for none. */
    static @Nullable String readCorrelation(Element correlation) {
        byte[] given = Base64.getDecoder().decode(correlation.text());
        if (given.length > BYTES) {
            throw new IllegalArgumentException("<Correlation> has more than " + BYTES + " bytes.");
        }
        byte[] bytes = Arrays.copyOf(given, BYTES);
        Matcher text = PADDED_TEXT.matcher(new String(bytes, ISO_8859_1));
        if (text.matches()) {
            return text.group(1).isEmpty() ? null : text.group(1);
        }
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long high = Integer.toUnsignedLong(in.getInt()) << Integer.SIZE;
        high |= Short.toUnsignedLong(in.getShort()) << Short.SIZE;
        high |= Short.toUnsignedLong(in.getShort());
        return new MessageId(new UUID(high, Long.reverseBytes(in.getLong())), in.getInt()).toString();
    }

    private static byte[] bytesOf(MessageId id) {
        long high = id.incarnation().getMostSignificantBits();
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) (high >>> Integer.SIZE))
                .putShort((short) (high >>> Short.SIZE))
                .putShort((short) high)
                .putLong(Long.reverseBytes(id.incarnation().getLeastSignificantBits()))
                .putInt(id.number())
                .array();
    }

    /** Anything else would not come back in a reply as it was sent. */
    private static byte[] ownBytes(@Nullable Object correlationId) {
        String text = Objects.toString(Headers.correlationText(correlationId), "");
        byte[] bytes = Headers.correlationBytes(text);
        boolean isBinary = correlationId instanceof byte[] || Headers.isBinaryCorrelation(text);
        if (bytes.length > BYTES || !(isBinary || PADDED_TEXT.matcher(text).matches())) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE.because("MSMQ's correlation ids have " + BYTES
                    + " bytes. Use a message's id, or at most that many bytes or ASCII characters.");
        }
        return bytes;
    }
}
