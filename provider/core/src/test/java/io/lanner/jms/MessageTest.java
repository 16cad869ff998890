package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.jms.message.LannerTopic;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageTest extends JmsFixture {
    record Order(String item) implements Serializable {}

    @Test
    void headersAndPropertiesComeBackFromTheDisk() throws JMSException {
        Message sent = session.createMessage();
        sent.setJMSCorrelationID("correlation");
        sent.setJMSType("type");
        sent.setJMSReplyTo(session.createQueue("replies"));
        Map<String, Object> properties = Map.of(
                "z",
                true,
                "b",
                (byte) -1,
                "s",
                (short) 2,
                "i",
                3,
                "l",
                4L,
                "f",
                5.5f,
                "d",
                Double.NaN,
                "trace-parent",
                "ü");
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            sent.setObjectProperty(property.getKey(), property.getValue());
        }
        session.createProducer(queue).send(sent, DeliveryMode.PERSISTENT, 8, 600_000);
        restart();

        Message received = session.createConsumer(queue).receiveNoWait();

        assertThat(received.getJMSMessageID()).startsWith("ID:").isEqualTo(sent.getJMSMessageID());
        assertThat(received.getJMSCorrelationID()).isEqualTo("correlation");
        assertThat(received.getJMSType()).isEqualTo("type");
        assertThat(received.getJMSReplyTo()).isEqualTo(session.createQueue("REPLIES"));
        assertThat(received.getJMSDestination()).isEqualTo(queue);
        assertThat(received.getJMSPriority()).isEqualTo(8);
        assertThat(received.getJMSTimestamp()).isPositive().isEqualTo(sent.getJMSTimestamp());
        assertThat(received.getJMSExpiration()).isEqualTo(sent.getJMSTimestamp() + 600_000);
        assertThat(received.getJMSRedelivered()).isFalse();
        assertThat(received.getIntProperty("JMSXDeliveryCount")).isEqualTo(1);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            assertThat(received.getObjectProperty(property.getKey())).isEqualTo(property.getValue());
        }
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {"plain", "größe 漢字 🦅", "nul\0inside", "half a pair \uD83E"})
    void textComesBackExactly(String text) throws JMSException {
        assertThat(roundTrip(session.createTextMessage(text), TextMessage.class).getText())
                .isEqualTo(text);
    }

    @Test
    void bytesAreReadAsTheyWereWritten() throws JMSException {
        BytesMessage sent = session.createBytesMessage();
        sent.writeInt(7);
        sent.writeUTF("größe");
        sent.writeObject(2.5);
        sent.writeBytes(new byte[] {1, 2, 3}, 1, 2);
        assertThatThrownBy(sent::readInt).isInstanceOf(MessageNotReadableException.class);

        BytesMessage received = roundTrip(sent, BytesMessage.class);

        assertThat(received.readInt()).isEqualTo(7);
        assertThat(received.readUTF()).isEqualTo("größe");
        assertThat(received.readDouble()).isEqualTo(2.5);
        assertThatThrownBy(received::readInt).isInstanceOf(MessageEOFException.class);
        assertThat(received.readUnsignedShort()).isEqualTo(0x0203);
        assertThat(received.readBytes(new byte[1])).isEqualTo(-1);
    }

    @Test
    void aMapKeepsItsTypesAndConvertsThem() throws JMSException {
        MapMessage sent = session.createMapMessage();
        sent.setShort("short", (short) 5);
        sent.setChar("char", 'é');
        sent.setBytes("bytes", new byte[] {9});
        sent.setString("nothing", null);

        MapMessage received = roundTrip(sent, MapMessage.class);

        assertThat(received.getLong("short")).isEqualTo(5);
        assertThat(received.getString("char")).isEqualTo("é");
        assertThat(received.getBytes("bytes")).containsExactly(9);
        assertThat(received.itemExists("nothing")).isTrue();
        assertThatThrownBy(() -> received.getByte("short")).isInstanceOf(MessageFormatException.class);
        assertThatThrownBy(() -> received.getInt("missing")).isInstanceOf(NumberFormatException.class);
    }

    @Test
    void aStreamStaysOnAValueThatCouldNotBeRead() throws JMSException {
        StreamMessage sent = session.createStreamMessage();
        sent.writeString("not a number");
        sent.writeBytes(new byte[] {1, 2, 3});
        sent.writeInt(4);

        StreamMessage received = roundTrip(sent, StreamMessage.class);

        assertThatThrownBy(received::readInt).isInstanceOf(NumberFormatException.class);
        assertThat(received.readString()).isEqualTo("not a number");
        byte[] buffer = new byte[2];
        assertThat(received.readBytes(buffer)).isEqualTo(2);
        assertThatThrownBy(received::readInt).isInstanceOf(MessageFormatException.class);
        assertThat(received.readBytes(buffer)).isEqualTo(1);
        assertThat(received.readLong()).isEqualTo(4);
        assertThatThrownBy(received::readObject).isInstanceOf(MessageEOFException.class);
    }

    @Test
    void anObjectOfTheJdksValueTypesIsRead() throws JMSException {
        Serializable object =
                new HashMap<>(Map.of("when", Instant.EPOCH, "what", List.of(UUID.randomUUID(), BigDecimal.TEN)));

        assertThat(roundTrip(session.createObjectMessage(object), ObjectMessage.class)
                        .getObject())
                .isEqualTo(object);
    }

    @Test
    void anObjectOfTheCallersOwnClassIsRead() throws JMSException {
        assertThat(roundTrip(session.createObjectMessage(new Order("hood")), ObjectMessage.class)
                        .getObject())
                .isEqualTo(new Order("hood"));
    }

    @Test
    void aReceivedMessageIsReadOnlyUntilItIsCleared() throws JMSException {
        TextMessage received = roundTrip(session.createTextMessage("old"), TextMessage.class);

        assertThatThrownBy(() -> received.setText("new")).isInstanceOf(MessageNotWriteableException.class);
        assertThatThrownBy(() -> received.setIntProperty("n", 1)).isInstanceOf(MessageNotWriteableException.class);
        received.clearBody();
        received.clearProperties();
        received.setText("new");
        received.setIntProperty("n", 1);
        assertThat(received.getText()).isEqualTo("new");
    }

    @Test
    void changingAMessageAfterSendingItChangesNothingThatWasSent() throws JMSException {
        byte[] body = {1};
        try (JMSContext context = factory.createContext()) {
            context.createProducer()
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                    .send(queue, body);
            body[0] = 2;

            assertThat(context.createConsumer(queue).receiveBodyNoWait(byte[].class))
                    .containsExactly(1);
        }
    }

    @Test
    void aMessageOfSixtyFourMebibytesFitsAndOneByteMoreDoesNot() throws JMSException {
        byte[] body = new byte[64 << 20];
        new Random(1).nextBytes(body);
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);

        assertThat(Arrays.equals(roundTrip(message, BytesMessage.class).getBody(byte[].class), body))
                .isTrue();
        message.writeByte((byte) 0);
        assertThatThrownBy(() -> session.createProducer(queue).send(message))
                .hasMessageContaining("maxMessageSize")
                .isExactlyInstanceOf(JMSException.class);
    }

    @Test
    void anObjectsClassIsFoundThroughTheCallersLoaderEachTime(@TempDir Path application) throws Exception {
        Path source = Files.writeString(
                application.resolve("Hidden.java"), "public class Hidden implements java.io.Serializable {}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
                .isZero();
        URL[] path = {application.toUri().toURL()};
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (var trusting = new LannerConnectionFactory(deployment.url("autoCreate=true&trustedClasses=Hidden"));
                URLClassLoader deployed = new URLClassLoader(path);
                URLClassLoader redeployed = new URLClassLoader(path)) {
            JMSContext context = trusting.createContext();
            context.createProducer().send(queue, (Serializable)
                    deployed.loadClass("Hidden").getConstructor().newInstance());
            // Receiving needs no class, since it deserializes nothing.
            ObjectMessage message =
                    (ObjectMessage) context.createConsumer(queue).receiveNoWait();
            assertThatThrownBy(message::getObject).hasMessageContaining("Hidden");

            for (ClassLoader loader : List.of(deployed, redeployed)) {
                Thread.currentThread().setContextClassLoader(loader);
                assertThat(message.getObject().getClass().getClassLoader()).isSameAs(loader);
            }
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    @Test
    void anotherProvidersMessageIsSentAndGetsItsHeaders() throws JMSException {
        StreamMessage original = session.createStreamMessage();
        original.writeInt(7);
        original.writeBytes(new byte[] {1});
        original.setStringProperty("from", "elsewhere");
        original.setJMSReplyTo((Topic) () -> "their.topic");
        StreamMessage foreign = (StreamMessage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {StreamMessage.class}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(original, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });

        StreamMessage received = roundTrip(foreign, StreamMessage.class);

        assertThat(received.getJMSMessageID()).isEqualTo(foreign.getJMSMessageID());
        assertThat(received.getStringProperty("from")).isEqualTo("elsewhere");
        assertThat(received.getJMSReplyTo()).isEqualTo(new LannerTopic("their.topic"));
        assertThat(received.readInt()).isEqualTo(7);
        assertThat(received.readObject()).isEqualTo(new byte[] {1});
    }
}
