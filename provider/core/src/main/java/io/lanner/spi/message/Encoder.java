package io.lanner.spi.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the values that messages and stored records are made of, big-endian. {@link Decoder} reads them. */
public final class Encoder {
    private static final int INITIAL_CAPACITY = 128;
    private static final Set<Class<?>> VALUE_TYPES = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            String.class,
            byte[].class);

    private ByteBuffer buffer = ByteBuffer.allocate(INITIAL_CAPACITY);

    /** Tells whether {@link #putValue} takes a value. */
    public static boolean canEncode(Object value) {
        return VALUE_TYPES.contains(value.getClass());
    }

    public Encoder putByte(int value) {
        room(Byte.BYTES).put((byte) value);
        return this;
    }

    public Encoder putInt(int value) {
        room(Integer.BYTES).putInt(value);
        return this;
    }

    public Encoder putLong(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    public Encoder putUuid(UUID value) {
        return putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
    }

    public Encoder putBytes(byte[] value) {
        room(Integer.BYTES + value.length).putInt(value.length).put(value);
        return this;
    }

    public Encoder putAddress(@Nullable Address address) {
        return address == null
                ? putByte(Tag.NULL)
                : putByte(address.kind().code()).putValue(address.name());
    }

    public Encoder putMap(Map<String, ? extends @Nullable Object> map) {
        putInt(map.size());
        map.forEach((name, value) -> putValue(name).putValue(value));
        return this;
    }

    /** Writes a count, and has each element written. */
    public <T> Encoder putList(List<T> list, Consumer<T> write) {
        putInt(list.size());
        list.forEach(write);
        return this;
    }

    /** Writes null, a boxed primitive, a string or a byte array, with its type. */
    public Encoder putValue(@Nullable Object value) {
        if (value == null) {
            putByte(Tag.NULL);
        } else if (value instanceof String string) {
            putString(string);
        } else if (value instanceof Integer number) {
            putByte(Tag.INT).putInt(number);
        } else if (value instanceof Long number) {
            putByte(Tag.LONG).putLong(number);
        } else if (value instanceof Boolean flag) {
            putByte(Tag.BOOLEAN).putByte(flag ? 1 : 0);
        } else if (value instanceof Byte number) {
            putByte(Tag.BYTE).putByte(number);
        } else if (value instanceof Short number) {
            putByte(Tag.SHORT).room(Short.BYTES).putShort(number);
        } else if (value instanceof Character character) {
            putByte(Tag.CHAR).room(Character.BYTES).putChar(character);
        } else if (value instanceof Float number) {
            putByte(Tag.FLOAT).room(Float.BYTES).putFloat(number);
        } else if (value instanceof Double number) {
            putByte(Tag.DOUBLE).room(Double.BYTES).putDouble(number);
        } else if (value instanceof byte[] bytes) {
            putByte(Tag.BYTES).putBytes(bytes);
        } else {
            throw new IllegalArgumentException(
                    "A message cannot hold a " + value.getClass().getName());
        }
        return this;
    }

    /** Returns what was written. The encoder must not be used afterwards. */
    public byte[] toBytes() {
        return buffer.hasRemaining() ? Arrays.copyOf(buffer.array(), buffer.position()) : buffer.array();
    }

    private void putString(String string) {
        if (isWellFormed(string)) {
            putByte(Tag.UTF8).putBytes(string.getBytes(UTF_8));
            return;
        }
        ByteBuffer chars = ByteBuffer.allocate(string.length() * Character.BYTES);
        chars.asCharBuffer().put(string);
        putByte(Tag.CHARS).putBytes(chars.array());
    }

    private static boolean isWellFormed(String string) {
        for (int i = 0; i < string.length(); i++) {
            if (Character.isSurrogate(string.charAt(i))) {
                return UTF_8.newEncoder().canEncode(string);
            }
        }
        return true;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            int capacity = Math.max(buffer.capacity() * 2, Math.addExact(buffer.position(), bytes));
            buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
        }
        return buffer;
    }
}
