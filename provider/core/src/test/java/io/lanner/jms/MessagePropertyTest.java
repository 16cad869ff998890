package io.lanner.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;

/** Seeded properties of the message codec and the type conversions. */
class MessagePropertyTest {
    private interface Reading {
        Object from(MapMessage message, String name) throws JMSException;
    }

    /** A type that values can be read as: which written types allow that, and how it parses a string. */
    private record Target(
            Reading reading, Set<Class<?>> sources, Function<Object, Object> convert, Function<String, Object> parse) {}

    private static final List<Target> TARGETS = List.of(
            new Target(MapMessage::getBoolean, Set.of(Boolean.class), value -> value, Boolean::valueOf),
            new Target(MapMessage::getByte, Set.of(Byte.class), value -> value, Byte::valueOf),
            new Target(
                    MapMessage::getShort,
                    Set.of(Byte.class, Short.class),
                    value -> ((Number) value).shortValue(),
                    Short::valueOf),
            new Target(
                    MapMessage::getInt,
                    Set.of(Byte.class, Short.class, Integer.class),
                    value -> ((Number) value).intValue(),
                    Integer::valueOf),
            new Target(
                    MapMessage::getLong,
                    Set.of(Byte.class, Short.class, Integer.class, Long.class),
                    value -> ((Number) value).longValue(),
                    Long::valueOf),
            new Target(MapMessage::getFloat, Set.of(Float.class), value -> value, Float::valueOf),
            new Target(
                    MapMessage::getDouble,
                    Set.of(Float.class, Double.class),
                    value -> ((Number) value).doubleValue(),
                    Double::valueOf),
            new Target(MapMessage::getChar, Set.of(Character.class), value -> value, null),
            new Target(MapMessage::getBytes, Set.of(byte[].class), value -> value, null),
            new Target(
                    MapMessage::getString,
                    Set.of(
                            Boolean.class,
                            Byte.class,
                            Short.class,
                            Character.class,
                            Integer.class,
                            Long.class,
                            Float.class,
                            Double.class),
                    Object::toString,
                    text -> text));

    private final LannerConnectionFactory factory = new LannerConnectionFactory("memory:properties?autoCreate=true");
    private final JMSContext context = factory.createContext();
    private final Queue queue = context.createQueue("values");
    private final JMSConsumer consumer = context.createConsumer(queue);

    @AfterProperty
    void close() {
        factory.close();
    }

    @Property(seed = "1", tries = 300)
    void aStreamWithPropertiesComesBackAsItWasSent(
            @ForAll("values") List<Object> body,
            @ForAll("properties") Map<String, Object> properties,
            @ForAll("texts") String correlationId)
            throws JMSException {
        StreamMessage sent = context.createStreamMessage();
        for (Object value : body) {
            sent.writeObject(value);
        }
        JMSProducer producer = context.createProducer().setJMSCorrelationID(correlationId);
        properties.forEach(producer::setProperty);
        producer.send(queue, sent);

        StreamMessage received = (StreamMessage) consumer.receiveNoWait();

        for (Object value : body) {
            assertThat(received.readObject()).isEqualTo(value);
        }
        assertThatThrownBy(received::readObject).isInstanceOf(MessageEOFException.class);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            assertThat(received.getObjectProperty(property.getKey())).isEqualTo(property.getValue());
        }
        assertThat(received.getJMSCorrelationID()).isEqualTo(correlationId);
    }

    @Property(seed = "2", tries = 500)
    void aValueIsReadAsTheSpecificationsTableSays(@ForAll("value") Object value) throws JMSException {
        MapMessage sent = context.createMapMessage();
        sent.setObject("value", value);
        context.createProducer().send(queue, sent);
        MapMessage received = (MapMessage) consumer.receiveNoWait();

        for (Target target : TARGETS) {
            Object actual = outcome(() -> target.reading().from(received, "value"));
            if (value instanceof String text && target.parse() != null) {
                assertThat(actual).isEqualTo(outcome(() -> target.parse().apply(text)));
            } else {
                assertThat(actual)
                        .isEqualTo(
                                target.sources().contains(value.getClass())
                                        ? target.convert().apply(value)
                                        : MessageFormatException.class);
            }
        }
    }

    @Property(seed = "3", tries = 300)
    void encodedValuesThatAreCutShortAreRefusedNotMisread(@ForAll("value") Object value) {
        byte[] whole = new Encoder().putValue(value).toBytes();
        for (int length = 0; length < whole.length; length++) {
            Decoder decoder = new Decoder(Arrays.copyOf(whole, length));
            assertThatThrownBy(decoder::getValue).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<Character> anyChar = Arbitraries.oneOf(
                Arbitraries.chars().ascii(),
                Arbitraries.integers().between(0, 0xFFFF).map(c -> (char) c.intValue()),
                Arbitraries.of('\uD83E', '\uDD85'));
        Arbitrary<String> anyText = anyChar.list()
                .ofMaxSize(20)
                .map(chars -> chars.stream().map(String::valueOf).collect(Collectors.joining()));
        return Arbitraries.oneOf(
                anyText, Arbitraries.longs().map(String::valueOf), Arbitraries.of("true", "1.5", "NaN"));
    }

    @Provide
    Arbitrary<Object> value() {
        return Arbitraries.oneOf(
                primitives(),
                Arbitraries.chars(),
                Arbitraries.bytes().array(byte[].class).ofMaxSize(20));
    }

    @Provide
    Arbitrary<List<Object>> values() {
        return value().injectNull(0.1).list().ofMaxSize(10);
    }

    @Provide
    Arbitrary<Map<String, Object>> properties() {
        return Arbitraries.maps(texts().filter(name -> !name.isEmpty()), primitives())
                .ofMaxSize(5);
    }

    private Arbitrary<Object> primitives() {
        return Arbitraries.oneOf(
                Arbitraries.of(true, false),
                Arbitraries.bytes(),
                Arbitraries.shorts(),
                Arbitraries.integers(),
                Arbitraries.longs(),
                Arbitraries.integers().map(Float::intBitsToFloat),
                Arbitraries.longs().map(Double::longBitsToDouble),
                texts());
    }

    /** Returns a call's result, or the class of what it throws. */
    private static Object outcome(Callable<Object> call) {
        try {
            return call.call();
        } catch (Exception e) {
            return e.getClass();
        }
    }
}
