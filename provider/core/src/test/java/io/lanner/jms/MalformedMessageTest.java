package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.jms.message.ConnectionDestinations;
import io.lanner.jms.message.MessageCodec;
import io.lanner.jms.message.TrustedClasses;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Bytes that no sender would have written meet the decoder's own refusal, and no other failure. */
class MalformedMessageTest extends JmsFixture {
    private static final Address ORDERS = Address.queue("orders");
    private static final byte[] TEXT = new Encoder().putValue("text").toBytes();

    @Test
    void aHeadThatIsCutShortAnywhereIsRefused() throws JMSException {
        byte[] whole = head(ORDERS, "correlation", "type");
        assertThat(decode(whole, TEXT).getBody(String.class)).isEqualTo("text");

        for (int length = 0; length < whole.length; length++) {
            byte[] head = Arrays.copyOf(whole, length);
            assertThatIllegalArgumentException().isThrownBy(() -> decode(head, TEXT));
        }
    }

    @Test
    void aHeadWithoutTheFieldsThatTheEngineReadsMakesNoEnvelope() {
        assertThatIllegalArgumentException().isThrownBy(() -> new Envelope(new byte[33], TEXT));
    }

    @Test
    void aFieldOfTheWrongTypeIsRefused() {
        byte[] number = new Encoder().putValue(1).toBytes();

        assertThatIllegalArgumentException().isThrownBy(() -> decode(head(null, null, null), TEXT));
        assertThatIllegalArgumentException().isThrownBy(() -> decode(head(ORDERS, 1, null), TEXT));
        assertThatIllegalArgumentException().isThrownBy(() -> decode(head(ORDERS, null, 1), TEXT));
        assertThatIllegalArgumentException().isThrownBy(() -> decode(head(ORDERS, null, null), number));
    }

    @Test
    void anObjectWithAnArrayOfNegativeLengthIsRefused() throws Exception {
        byte[] stream = serialize(new byte[0]);
        ByteBuffer.wrap(stream).putInt(stream.length - Integer.BYTES, -2);

        assertUnreadable(stream, "Cannot read the message's object");
    }

    @Test
    void anObjectWhoseHashNeverEndsIsRefused() throws Exception {
        List<Object> list = new ArrayList<>();
        Set<Object> set = new HashSet<>(Set.of(list));
        list.add(list);

        assertUnreadable(serialize((Serializable) set), "has a key that holds itself");
    }

    @Test
    void nestedArraysThatOnlyTogetherOutgrowTheirStreamAreRefused() throws Exception {
        byte[] stream = serialize(new Object[][] {{}});
        int outerLength = serialize(new Object[0][]).length - Integer.BYTES;
        int innerLength = stream.length - Integer.BYTES;
        ByteBuffer.wrap(stream).putInt(outerLength, 5 * stream.length).putInt(innerLength, 5 * stream.length);

        assertUnreadable(stream, "declares arrays of " + 10 * stream.length + " elements");
    }

    @Test
    void manySparseTablesAreStillRead() throws Exception {
        List<Map<Object, Object>> tables = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            Map<Object, Object> table = new HashMap<>(16, 0.25f);
            table.put(null, null);
            tables.add(table);
        }

        assertThat(objectMessage(serialize((Serializable) tables)).getObject()).isEqualTo(tables);
    }

    private Message decode(byte[] head, byte[] body) {
        Received received = new Received(new Envelope(head, body), Delivery.RECOVERABLE, 1, 1, false, false, null);
        return codec().decode(received, () -> {});
    }

    private static byte[] head(Address destination, Object correlationId, Object type) {
        return head('T', destination, correlationId, type);
    }

    private static byte[] head(char bodyType, Address destination, Object correlationId, Object type) {
        Encoder head = new Encoder().putByte(4);
        head.putLong(0).putLong(0).putLong(0).putLong(0).putByte(0);
        head.putUuid(new UUID(1, 2)).putInt(3).putByte(bodyType);
        head.putAddress(destination).putAddress(null);
        return head.putValue(correlationId).putValue(type).putMap(Map.of()).toBytes();
    }

    private void assertUnreadable(byte[] stream, String reason) {
        assertThatThrownBy(objectMessage(stream)::getObject)
                .isInstanceOf(MessageFormatException.class)
                .hasMessageContaining(reason);
    }

    private static byte[] serialize(Serializable object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    private ObjectMessage objectMessage(byte[] stream) {
        return (ObjectMessage) decode(head('O', ORDERS, null, null), stream);
    }

    private MessageCodec codec() {
        return new MessageCodec(
                (ConnectionDestinations) connection, TrustedClasses.of(Optional.empty(), Optional.empty()));
    }
}
