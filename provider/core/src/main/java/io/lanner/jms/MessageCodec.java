package io.lanner.jms;

import io.lanner.api.Delivery;
import io.lanner.spi.Address;
import io.lanner.spi.BodyType;
import io.lanner.spi.DeadLetter;
import io.lanner.spi.Decoder;
import io.lanner.spi.Envelope;
import io.lanner.spi.Headers;
import io.lanner.spi.Received;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between messages and envelopes. */
final class MessageCodec {
    static final String DELIVERY_COUNT = "JMSXDeliveryCount";

    private static final String MESSAGE_CLASS = "JMS_MSMQ_Class";
    private static final String DEAD_QUEUE = "JMS_Lanner_OriginalQueue";
    private static final String DEAD_REASON = "JMS_Lanner_Reason";
    private static final String DEAD_ATTEMPTS = "JMS_Lanner_Attempts";

    /** These describe one delivery, and would be untrue of a received message that is sent on. */
    private static final Set<String> SET_ON_RECEIPT =
            Set.of(DELIVERY_COUNT, MESSAGE_CLASS, DEAD_QUEUE, DEAD_REASON, DEAD_ATTEMPTS);

    private MessageCodec() {}

    static Message required(@Nullable Message message) throws JMSException {
        if (message == null) {
            throw new MessageFormatException("The message is null.");
        }
        return message;
    }

    /** Encodes a message, and sets on it the headers that sending assigns. */
    static Envelope encode(
            Message message,
            Destination destination,
            Delivery delivery,
            SendOptions options,
            LannerConnection connection)
            throws JMSException {
        if (!(required(message) instanceof LannerMessage own)) {
            throw Errors.unsupported("other providers' messages");
        }
        long nowMs = System.currentTimeMillis();
        Headers headers = new Headers(
                connection.nextMessageId(),
                options.priority(),
                options.expiration(nowMs),
                options.deliveryTime(nowMs),
                nowMs,
                own.bodyType(),
                Destinations.own(destination).address(),
                Destinations.ofHeader(own.getJMSReplyTo()),
                own.correlationId(),
                own.getJMSType(),
                propertiesToSend(own));
        setAssignedHeaders(own, headers, destination, delivery);
        return Envelope.of(headers, own.encodeBody());
    }

    static Message decode(Received received, LannerSession session) {
        LannerConnection connection = session.connection();
        Headers headers = received.message().headers();
        LannerMessage message = withBody(headers.bodyType(), received.message().body(), connection);
        setAssignedHeaders(message, headers, Destinations.of(headers.destination(), connection), received.delivery());
        Address replyTo = headers.replyTo();
        message.setJMSReplyTo(replyTo == null ? null : Destinations.of(replyTo, connection));
        message.setJMSType(headers.type());
        message.setJMSRedelivered(received.deliveryCount() > 1);

        Map<String, @Nullable Object> properties = headers.properties();
        properties.put(DELIVERY_COUNT, received.deliveryCount());
        DeadLetter dead = received.deadLetter();
        if (dead != null) {
            message.setJMSExpiration(0);
            properties.put(MESSAGE_CLASS, dead.messageClass());
            properties.put(DEAD_QUEUE, dead.queue());
            properties.put(DEAD_REASON, dead.reason());
            properties.put(DEAD_ATTEMPTS, dead.attempts());
        }
        message.received(session, headers.correlationId(), properties);
        return message;
    }

    private static void setAssignedHeaders(
            LannerMessage message, Headers headers, Destination destination, Delivery delivery) {
        message.setId(headers.id());
        message.setJMSDestination(destination);
        message.setJMSDeliveryMode(
                delivery == Delivery.RECOVERABLE ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
        message.setJMSPriority(headers.priority());
        message.setJMSTimestamp(headers.timestamp());
        message.setJMSExpiration(headers.expiration());
        message.setJMSDeliveryTime(headers.deliveryTime());
    }

    private static Map<String, @Nullable Object> propertiesToSend(LannerMessage message) {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (String name : message.properties().names()) {
            if (!SET_ON_RECEIPT.contains(name)) {
                properties.put(name, message.getObjectProperty(name));
            }
        }
        return properties;
    }

    private static LannerMessage withBody(BodyType type, byte[] body, LannerConnection connection) {
        return switch (type) {
            case NONE -> new LannerMessage();
            case TEXT -> new LannerTextMessage((String) new Decoder(body).getValue());
            case BYTES -> new LannerBytesMessage(body);
            case MAP -> new LannerMapMessage(new Decoder(body).getMap());
            case STREAM -> new LannerStreamMessage(new Decoder(body).getValues());
            case OBJECT -> new LannerObjectMessage(body, connection.url().trustedClasses());
        };
    }
}
