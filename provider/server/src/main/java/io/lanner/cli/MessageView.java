package io.lanner.cli;

import com.fasterxml.jackson.jr.ob.JSON;
import io.lanner.jms.BodyView;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message as the command line shows it. Bytes are in Base64, and an object is never deserialized. */
final class MessageView {
    private final Message message;
    private final String type;
    private final @Nullable Object body;

    MessageView(Message message) throws JMSException {
        this.message = message;
        BodyView view = BodyView.of(message);
        this.type = view.type().name().toLowerCase(Locale.ROOT);
        this.body = view.body();
    }

    String text() throws IOException {
        if (body instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (body instanceof String text) {
            return text;
        }
        return body == null
                ? ""
                : JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(body);
    }

    Map<String, @Nullable Object> fields() throws JMSException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", message.getJMSMessageID());
        fields.put("delivery", message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT ? "recoverable" : "express");
        fields.put("priority", message.getJMSPriority());
        fields.put("timestamp", Instant.ofEpochMilli(message.getJMSTimestamp()).toString());
        fields.put("correlationId", message.getJMSCorrelationID());
        fields.put("replyTo", Objects.toString(message.getJMSReplyTo(), null));
        fields.put("type", message.getJMSType());
        fields.put("properties", properties());
        fields.put("bodyType", type);
        fields.put("body", body);
        return fields;
    }

    private Map<String, @Nullable Object> properties() throws JMSException {
        Map<String, @Nullable Object> properties = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            properties.put(name, message.getObjectProperty(name));
        }
        return properties;
    }
}
