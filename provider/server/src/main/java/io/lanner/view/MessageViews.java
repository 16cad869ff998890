package io.lanner.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.api.DeadLetter;
import io.lanner.api.ErrorCode;
import io.lanner.api.Message;
import io.lanner.api.MessageQueueException;
import io.lanner.api.ReceivedMessage;
import io.lanner.client.Operator;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.Received;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Messages as they are shown. Bytes are in Base64, and an object is never deserialized. */
public final class MessageViews {
    private static final int MAX_PAGE_BYTES = 16 << 20;
    private static final Pattern BINARY = Pattern.compile("[\\uFFFD\\p{Cntrl}&&[^\\s]]");

    /**
     * Some of a queue's messages, in order.
     *
     * @param resumeAfter the lookup id to go on from, or 0 at the end
     * @param unreadable what is wrong with each that is left out
     */
    public record Page(List<Received> messages, long resumeAfter, List<String> unreadable) {}

    private MessageViews() {}

    /** Takes one step of a search. Large messages make a short page. */
    public static Page page(Operator operator, String queue, String selector, long after, int most) {
        MessageAdmin.Matches matches = operator.find(queue, selector, after, most);
        List<Received> messages = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        long bytes = 0;
        for (MessageAdmin.Match match : matches.found()) {
            if (bytes > MAX_PAGE_BYTES) {
                return new Page(messages, match.lookupId() - 1, unreadable);
            }
            try {
                Optional<Received> message = operator.read(queue, match.lookupId());
                message.ifPresent(messages::add);
                bytes += message.map(found -> found.message().size()).orElse(0L);
            } catch (MessageQueueException e) {
                if (e.errorCode() != ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED) {
                    throw e;
                }
                unreadable.add("Message " + match.lookupId() + " cannot be read. " + e.getMessage());
            }
        }
        return new Page(messages, matches.resumeAfter(), unreadable);
    }

    public static String body(ReceivedMessage received) {
        Object body = received.message().body().orElse("");
        if (body instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return body instanceof String text ? text : Views.json(body);
    }

    /** Returns the beginning of a body for a person to read. Bytes read as text if they are UTF-8, and else in hexadecimal. */
    public static String excerpt(Received received, int maxLength) {
        ReceivedMessage message = Operator.decode(received);
        String text = message.message().body().orElse("") instanceof byte[] bytes
                ? readable(bytes, maxLength)
                : body(message);
        return text.length() > maxLength ? text.substring(0, maxLength) + "…" : text;
    }

    public static Map<String, @Nullable Object> fields(ReceivedMessage received) {
        Map<String, @Nullable Object> fields = head(received);
        fields.put("bodyIsBase64", received.message().body().orElse("") instanceof byte[]);
        fields.put("body", received.message().body().orElse(null));
        return fields;
    }

    public static Map<String, @Nullable Object> fields(Received received) {
        Map<String, @Nullable Object> fields = head(received);
        fields.putAll(fields(Operator.decode(received)));
        return fields;
    }

    /** Returns all but the body, with the headers that only Jakarta Messaging has. */
    public static Map<String, @Nullable Object> head(Received received) {
        Headers headers = received.message().headers();
        boolean isDead = received.deadLetter() != null;
        Map<String, @Nullable Object> fields = head(Operator.decode(received));
        fields.put("jmsPriority", headers.priority());
        fields.put("jmsType", headers.type());
        fields.put("expires", isDead ? null : time(headers.expiration()));
        fields.put("delayedUntil", isDead ? null : time(received.message().delayedUntil()));
        fields.put("bodyType", Views.word(headers.bodyType()));
        fields.put("bodyBytes", received.message().body().length);
        return fields;
    }

    private static Map<String, @Nullable Object> head(ReceivedMessage received) {
        Message message = received.message();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", received.id());
        // As a string, since many JSON readers round a number of this size.
        fields.put("lookupId", Long.toString(received.lookupId()));
        fields.put("class", received.messageClass().name());
        fields.put("delivery", Views.word(received.delivery()));
        fields.put("priority", message.priority());
        fields.put("sent", received.sent().toString());
        fields.put("destination", received.destination());
        fields.put("abortCount", received.abortCount());
        fields.put("label", message.label());
        fields.put("correlationId", message.correlationId().orElse(null));
        fields.put("responseQueue", message.responseQueue().orElse(null));
        received.deadLetter().ifPresent(dead -> fields.put("deadLetter", fields(dead)));
        fields.put("properties", new TreeMap<>(message.properties()));
        return fields;
    }

    private static Map<String, Object> fields(DeadLetter dead) {
        Map<String, Object> fields = new TreeMap<>();
        fields.put("queue", dead.queue());
        fields.put("kind", Views.word(dead.origin().kind()));
        fields.put("reason", dead.reason());
        fields.put("attempts", dead.attempts());
        dead.died().ifPresent(died -> fields.put("died", died.toString()));
        dead.error().ifPresent(error -> fields.put("error", error));
        return fields;
    }

    private static @Nullable String time(long epochMs) {
        return epochMs == 0 ? null : Instant.ofEpochMilli(epochMs).toString();
    }

    private static String readable(byte[] bytes, int maxLength) {
        // Enough for one character more than is shown, however many bytes each takes.
        int length = (int) Math.min(bytes.length, 4L * (maxLength + 2));
        String text = new String(bytes, 0, length, UTF_8);
        return BINARY.matcher(text)
                        .region(0, Math.min(text.length(), maxLength))
                        .find()
                ? HexFormat.ofDelimiter(" ").formatHex(bytes, 0, Math.min(length, maxLength))
                : text;
    }
}
