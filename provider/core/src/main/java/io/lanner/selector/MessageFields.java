package io.lanner.selector;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.Received;
import org.jspecify.annotations.Nullable;

/** What a selector sees of a message. The headers are decoded once, when the first is asked for. */
public final class MessageFields implements Selector.Fields {
    private final Received message;
    private @Nullable Headers headers;

    public MessageFields(Received message) {
        this.message = message;
    }

    @Override
    public @Nullable Object get(String name) {
        if (headers == null) {
            headers = message.headers();
        }
        return switch (name) {
            case "JMSDeliveryMode" -> message.delivery() == Delivery.RECOVERABLE ? "PERSISTENT" : "NON_PERSISTENT";
            case "JMSPriority" -> headers.priority();
            case "JMSMessageID" -> headers.id().toString();
            case "JMSTimestamp" -> headers.timestamp();
            case "JMSCorrelationID" -> Headers.correlationText(headers.correlationId());
            case "JMSType" -> headers.type();
            default -> headers.properties().get(name);
        };
    }
}
