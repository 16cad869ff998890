package io.lanner.jms.message;

import io.lanner.api.Delivery;
import io.lanner.it.fuzz.Target;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.Received;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.nio.ByteBuffer;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.NullMarked;

/** Decodes a head and a body, laid out as they are stored, and reads the message as an application would. */
@NullMarked
public final class MessageTarget implements Target {
    private static final List<Object> VALUES =
            List.of(true, (byte) 1, (short) 2, 'c', 3, 4L, 5f, 6d, new byte[] {7}, "text", "\uD800");

    private final MessageCodec codec;

    public MessageTarget() throws JMSException {
        codec = new MessageCodec(
                (ConnectionDestinations) new LannerConnectionFactory("memory:fuzz").createConnection(),
                TrustedClasses.DEFAULT);
    }

    @Override
    public List<byte[]> seeds() {
        Encoder stream = new Encoder();
        Map<String, Object> map = new TreeMap<>();
        for (Object value : VALUES) {
            stream.putValue(value);
            map.put("v" + map.size(), value);
        }
        return List.of(
                seed(BodyType.NONE, new byte[0]),
                seed(BodyType.TEXT, new Encoder().putValue("text").toBytes()),
                seed(BodyType.BYTES, new byte[] {1, 2, 3}),
                seed(BodyType.MAP, new Encoder().putMap(map).toBytes()),
                seed(BodyType.STREAM, stream.toBytes()),
                seed(BodyType.OBJECT, new byte[0]));
    }

    @Override
    public boolean accepts(byte[] input) throws JMSException {
        Envelope envelope;
        try {
            Decoder in = new Decoder(input);
            envelope = new Envelope(in.getBytes(), in.getRest());
        } catch (IllegalArgumentException refusal) {
            return false;
        }
        readAsTheEngineDoes(envelope);
        Message message;
        try {
            message = codec.decode(new Received(envelope, Delivery.RECOVERABLE, 1, 1, true, true, null), () -> {});
        } catch (IllegalArgumentException refusal) {
            return false;
        }
        readHeaders(message);
        return readBody(message);
    }

    /** The engine reads these without decoding the head. */
    private static void readAsTheEngineDoes(Envelope envelope) {
        envelope.priority();
        envelope.expiration();
        envelope.delayedUntil();
        envelope.group();
        envelope.requests();
    }

    private static void readHeaders(Message message) throws JMSException {
        message.getJMSMessageID();
        message.getJMSCorrelationID();
        message.getJMSCorrelationIDAsBytes();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            message.getObjectProperty((String) names.nextElement());
        }
    }

    private static boolean readBody(Message message) throws JMSException {
        try {
            if (message instanceof StreamMessage stream) {
                while (true) {
                    stream.readObject();
                }
            }
            message.getBody(Object.class);
            return true;
        } catch (MessageEOFException endOfStream) {
            return true;
        } catch (MessageFormatException refusal) {
            return false;
        }
    }

    private static byte[] seed(BodyType type, byte[] body) {
        Headers headers = new Headers(
                new MessageId(new UUID(1, 2), 3),
                4,
                0,
                5,
                5,
                type,
                Address.queue("orders"),
                Address.topic("replies"),
                "correlation",
                "type",
                new TreeMap<>(Map.of(Headers.GROUP, "group", "count", 1)));
        byte[] head = new Encoder().putBytes(Envelope.of(headers, body).head()).toBytes();
        return ByteBuffer.allocate(head.length + body.length)
                .put(head)
                .put(body)
                .array();
    }
}
