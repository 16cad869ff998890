package io.lanner.jms.message;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Body;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.Received;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import org.jspecify.annotations.Nullable;

/** Converts between one connection's messages and envelopes. Thread-safe. */
public final class MessageCodec {
    private final MessageId.Source messageIds = new MessageId.Source();
    private final ConnectionDestinations connection;
    private final TrustedClasses trustedClasses;

    public MessageCodec(ConnectionDestinations connection, TrustedClasses trustedClasses) {
        this.connection = connection;
        this.trustedClasses = trustedClasses;
    }

    public static Message required(@Nullable Message message) throws JMSException {
        if (message == null) {
            throw new MessageFormatException("The message is null.");
        }
        return message;
    }

    public ObjectMessage newObjectMessage() {
        return new LannerObjectMessage(LannerMessage.NO_BYTES, trustedClasses);
    }

    /** Encodes a message, and sets on it the headers that sending assigns. */
    public Envelope encode(Message message, Destination destination, Delivery delivery, SendOptions options)
            throws JMSException {
        LannerMessage own = required(message) instanceof LannerMessage lanners
                ? lanners
                : ForeignMessages.copy(message, trustedClasses);
        long nowMs = System.currentTimeMillis();
        Headers headers = new Headers(
                messageIds.next(),
                options.priority(),
                options.expiration(nowMs),
                options.deliveryTime(nowMs),
                nowMs,
                own.bodyType(),
                Destinations.addressOf(destination),
                Destinations.ofHeader(own.getJMSReplyTo()),
                own.correlationId(),
                own.getJMSType(),
                own.properties().toSend());
        Envelope envelope = Errors.withRoomTo("encode the message", () -> Envelope.of(headers, own.encodeBody()));
        if (envelope.requests() != 0) {
            connection.defineAdminQueue(headers.properties());
        }
        connection.defineReplyTo(own.getJMSReplyTo());
        // Those calls can wait for a lost connection, and a remote session takes a timestamp for the present.
        long waitedMs = envelope.hasTimers() ? System.currentTimeMillis() - nowMs : 0;
        Envelope fresh = envelope.shifted(waitedMs);
        setAssignedHeaders(message, waitedMs == 0 ? headers : fresh.headers(), destination, delivery);
        return fresh;
    }

    /** Refuses a malformed head or body with an {@code IllegalArgumentException}. */
    public Message decode(Received received, Acknowledger session) {
        return Errors.unchecked(() -> Errors.withRoomTo("decode the message", () -> toMessage(received, session)));
    }

    private Message toMessage(Received received, Acknowledger session) {
        Headers headers = received.message().headers();
        LannerMessage message = withBody(headers.bodyType(), received.message().body());
        Destination destination = Destinations.of(headers.destination(), connection);
        Errors.uncheckedRun(() -> setAssignedHeaders(message, headers, destination, received.delivery()));
        Address replyTo = headers.replyTo();
        message.setJMSReplyTo(replyTo == null ? null : Destinations.of(replyTo, connection));
        message.setJMSType(headers.type());
        message.setJMSRedelivered(received.deliveryCount() > 1);

        if (received.deadLetter() != null) {
            message.setJMSExpiration(0);
        }
        message.received(session, headers, received);
        return message;
    }

    private static void setAssignedHeaders(Message message, Headers headers, Destination destination, Delivery delivery)
            throws JMSException {
        if (message instanceof LannerMessage own) {
            own.setId(headers.id());
        } else {
            message.setJMSMessageID(headers.id().toString());
        }
        message.setJMSDestination(destination);
        message.setJMSDeliveryMode(SendOptions.deliveryModeOf(delivery));
        message.setJMSPriority(headers.priority());
        message.setJMSTimestamp(headers.timestamp());
        message.setJMSExpiration(headers.expiration());
        try {
            message.setJMSDeliveryTime(headers.deliveryTime());
        } catch (AbstractMethodError | UnsupportedOperationException notJms2) {
            // Another provider's message may lack this header, which the specification says to tolerate.
        }
    }

    private LannerMessage withBody(BodyType type, byte[] body) {
        return switch (type) {
            case NONE -> new LannerMessage();
            case TEXT -> new LannerTextMessage(Body.Text.decode(body));
            case BYTES -> new LannerBytesMessage(body);
            case MAP -> new LannerMapMessage(Body.NamedValues.decode(body));
            case STREAM -> new LannerStreamMessage(Body.ValueSequence.decode(body));
            case OBJECT -> new LannerObjectMessage(body, trustedClasses);
        };
    }
}
