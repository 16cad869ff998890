package io.lanner.jms.message;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.Encoder;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The type conversions of Jakarta Messaging, for properties and for map and stream bodies. Null converts as {@code valueOf} would. */
final class Conversions {
    private Conversions() {}

    static boolean toBoolean(@Nullable Object value) throws JMSException {
        return value instanceof Boolean flag ? flag : Boolean.parseBoolean(text(value, "boolean"));
    }

    static byte toByte(@Nullable Object value) throws JMSException {
        return value instanceof Byte number ? number : Byte.parseByte(text(value, "byte"));
    }

    static short toShort(@Nullable Object value) throws JMSException {
        if (value instanceof Short || value instanceof Byte) {
            return ((Number) value).shortValue();
        }
        return Short.parseShort(text(value, "short"));
    }

    static int toInt(@Nullable Object value) throws JMSException {
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).intValue();
        }
        return Integer.parseInt(text(value, "int"));
    }

    static long toLong(@Nullable Object value) throws JMSException {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        return Long.parseLong(text(value, "long"));
    }

    static float toFloat(@Nullable Object value) throws JMSException {
        return value instanceof Float number ? number : Float.parseFloat(present(text(value, "float")));
    }

    static double toDouble(@Nullable Object value) throws JMSException {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue();
        }
        return Double.parseDouble(present(text(value, "double")));
    }

    static char toChar(@Nullable Object value) throws JMSException {
        if (value instanceof Character character) {
            return character;
        }
        throw cannotConvert(present(value), "char");
    }

    static @Nullable String toString(@Nullable Object value) throws JMSException {
        if (value instanceof byte[]) {
            throw cannotConvert(value, "String");
        }
        return value == null ? null : value.toString();
    }

    static byte @Nullable [] toBytes(@Nullable Object value) throws JMSException {
        if (value != null && !(value instanceof byte[])) {
            throw cannotConvert(value, "byte[]");
        }
        return (byte[]) copy(value);
    }

    static @Nullable Object toPropertyValue(@Nullable Object value) throws JMSException {
        if (value instanceof Character || value instanceof byte[]) {
            throw new MessageFormatException(
                    "A property cannot be a " + value.getClass().getTypeName() + ".");
        }
        return toBodyValue(value);
    }

    static @Nullable Object toBodyValue(@Nullable Object value) throws JMSException {
        if (value != null && !Encoder.canEncode(value)) {
            throw cannotHold(value);
        }
        return copy(value);
    }

    /** Copies the one kind of value that could be changed behind a message's back. */
    static @Nullable Object copy(@Nullable Object value) {
        return value instanceof byte[] bytes ? slice(bytes, 0, bytes.length) : value;
    }

    static byte[] slice(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return Errors.unchecked(
                () -> Errors.withRoomTo("copy a value", () -> Arrays.copyOfRange(bytes, offset, offset + length)));
    }

    static void checkName(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("A name cannot be null or empty.");
        }
    }

    static MessageFormatException cannotHold(Object value) {
        return new MessageFormatException("A message holds primitives and strings, not a "
                + value.getClass().getTypeName() + ".");
    }

    static MessageFormatException cannotConvert(Object value, String type) {
        return new MessageFormatException("A " + value.getClass().getSimpleName() + " cannot be read as " + type + ".");
    }

    private static @Nullable String text(@Nullable Object value, String type) throws JMSException {
        if (value != null && !(value instanceof String)) {
            throw cannotConvert(value, type);
        }
        return (String) value;
    }

    private static <T> T present(@Nullable T value) {
        return requireNonNull(value, "The value is null or missing");
    }
}
