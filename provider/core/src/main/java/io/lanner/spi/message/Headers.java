package io.lanner.spi.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.Message;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a sender says about a message, besides its body. Times are epoch milliseconds.
 *
 * @param priority 0 to 9, highest first
 * @param expiration 0 for never
 * @param correlationId a {@code String} or a {@code byte[]}
 */
public record Headers(
        MessageId id,
        int priority,
        long expiration,
        long deliveryTime,
        long timestamp,
        BodyType bodyType,
        Address destination,
        @Nullable Address replyTo,
        @Nullable Object correlationId,
        @Nullable String type,
        Map<String, @Nullable Object> properties) {

    public static final int MAX_PRIORITY = 9;

    /** The property that names a message's group. */
    public static final String GROUP = "JMSXGroupID";

    private static final String BINARY_PREFIX = "ID:BINARY:";
    private static final HexFormat HEX = HexFormat.of();

    /** Jakarta Messaging's default priority is one above MSMQ's. */
    public static int priorityFromMsmq(int priority) {
        return priority + 1;
    }

    public int msmqPriority() {
        return Math.max(0, Math.min(Message.MAX_PRIORITY, priority - 1));
    }

    public Headers withId(MessageId other) {
        return new Headers(
                other,
                priority,
                expiration,
                deliveryTime,
                timestamp,
                bodyType,
                destination,
                replyTo,
                correlationId,
                type,
                properties);
    }

    public Headers withReplyTo(@Nullable Address address) {
        return new Headers(
                id,
                priority,
                expiration,
                deliveryTime,
                timestamp,
                bodyType,
                destination,
                address,
                correlationId,
                type,
                properties);
    }

    /**
     * Returns a correlation id as a text from which {@link #correlationBytes} gets it back, since frameworks copy that text
     * to a reply. Bytes are read as UTF-8 if that gives them back, and are otherwise written in hexadecimal.
     */
    public static @Nullable String correlationText(@Nullable Object correlationId) {
        if (!(correlationId instanceof byte[] bytes)) {
            return (String) correlationId;
        }
        String text = new String(bytes, UTF_8);
        return Arrays.equals(correlationBytes(text), bytes) ? text : BINARY_PREFIX + HEX.formatHex(bytes);
    }

    /** Returns the bytes that a correlation id's text stands for. */
    public static byte[] correlationBytes(String text) {
        return isBinaryCorrelation(text) ? HEX.parseHex(text.substring(BINARY_PREFIX.length())) : text.getBytes(UTF_8);
    }

    /** Tells whether a text is a correlation id in hexadecimal. */
    public static boolean isBinaryCorrelation(String text) {
        return text.startsWith(BINARY_PREFIX)
                && (text.length() - BINARY_PREFIX.length()) % 2 == 0
                && text.chars().skip(BINARY_PREFIX.length()).allMatch(HexFormat::isHexDigit);
    }

    /** Adds to a time without overflow, which would turn "never" into the past. */
    public static long later(long timeMs, long ms) {
        return ms > Long.MAX_VALUE - timeMs ? Long.MAX_VALUE : timeMs + ms;
    }
}
