package io.lanner.net.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How one type is written and read. A reader throws {@code CorruptedFrameException} or
 * {@code IndexOutOfBoundsException} at bytes of the wrong shape, and {@code MessageQueueException} or
 * {@code IllegalArgumentException} at a value that is not valid. It allocates nothing for bytes that are not there.
 *
 * @param shifter moves the times of a value's messages to a clock that is so many milliseconds ahead
 */
public record Codec<T>(BiConsumer<ByteBuf, T> writer, Function<ByteBuf, T> reader, BiFunction<T, Long, T> shifter) {
    @SuppressWarnings("NullAway") // Null is the only Void.
    static final Codec<Void> NOTHING = new Codec<>((out, nothing) -> {}, in -> null);

    static final Codec<Boolean> BOOLEAN = new Codec<>(ByteBuf::writeBoolean, ByteBuf::readBoolean);
    public static final Codec<Integer> INT = new Codec<>(ByteBuf::writeInt, ByteBuf::readInt);
    public static final Codec<Long> LONG = new Codec<>(ByteBuf::writeLong, ByteBuf::readLong);
    static final Codec<Instant> TIME = LONG.as(Instant::toEpochMilli, Instant::ofEpochMilli);
    static final Codec<byte[]> BYTES =
            new Codec<>((out, bytes) -> out.writeInt(bytes.length).writeBytes(bytes), Codec::readBytes);
    static final Codec<String> STRING = BYTES.as(text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
    static final Codec<UUID> GUID = new Codec<>(
            (out, id) -> out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits()),
            in -> new UUID(in.readLong(), in.readLong()));

    Codec(BiConsumer<ByteBuf, T> writer, Function<ByteBuf, T> reader) {
        this(writer, reader, (value, byMs) -> value);
    }

    /** Takes every constant of an enum. Its place here is its code, so the enum itself can be reordered. */
    static <E extends Enum<E>> Codec<E> choice(List<E> constants) {
        if (!EnumSet.complementOf(EnumSet.copyOf(constants)).isEmpty()) {
            throw new IllegalStateException("Some constants have no code beside " + constants);
        }
        return new Codec<>(
                (out, constant) -> out.writeByte(constants.indexOf(constant)), in -> constants.get(in.readByte()));
    }

    /**
     * Returns the codec of a record. The layout passes each of its {@link Fields} to the constructor, in the order that
     * they travel. Writing runs it too and drops the copy, so what every message has is written by hand instead.
     */
    static <T> Codec<T> record(Function<Fields<T>, T> layout) {
        return new Codec<>(
                (out, value) -> {
                    var unused = layout.apply(new Fields<>(out, value));
                },
                in -> layout.apply(new Fields<>(in, null)));
    }

    public void write(ByteBuf out, T value) {
        writer.accept(out, value);
    }

    public T read(ByteBuf in) {
        return reader.apply(in);
    }

    /** Reads a value that ends its frame. */
    public T readLast(ByteBuf in) {
        T value = read(in);
        Frames.checkEnd(in);
        return value;
    }

    /** Reads a call's argument, whose sender's clock is this far behind. */
    public T read(ByteBuf in, long skewMs) {
        T value = read(in);
        return skewMs == 0 ? value : shifter.apply(value, skewMs);
    }

    /** Returns the codec of a type that travels as this one. */
    <U> Codec<U> as(Function<U, T> to, Function<T, U> from) {
        return new Codec<>((out, value) -> write(out, to.apply(value)), in -> from.apply(read(in)));
    }

    /** Returns the same codec, but what it reads goes through a check. */
    Codec<T> checked(UnaryOperator<T> check) {
        return new Codec<>(writer, reader.andThen(check));
    }

    Codec<T> shiftedBy(BiFunction<T, Long, T> shift) {
        return new Codec<>(writer, reader, shift);
    }

    Codec<Optional<T>> optional() {
        return new Codec<>(
                (out, value) -> {
                    out.writeBoolean(value.isPresent());
                    value.ifPresent(present -> write(out, present));
                },
                in -> in.readBoolean() ? Optional.of(read(in)) : Optional.empty());
    }

    Codec<List<T>> list() {
        return list(Integer.MAX_VALUE);
    }

    Codec<List<T>> list(int maxSize) {
        return new Codec<>(this::writeList, in -> readList(in, maxSize));
    }

    /** Returns the codec of a map from names to this type. It travels as a list of pairs. */
    Codec<Map<String, T>> byName() {
        Codec<Map.Entry<String, T>> pair =
                record(f -> Map.entry(f.next(STRING, Map.Entry::getKey), f.next(this, Map.Entry::getValue)));
        return pair.list()
                .as(
                        map -> List.copyOf(map.entrySet()),
                        pairs -> pairs.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private void writeList(ByteBuf out, List<T> values) {
        out.writeInt(values.size());
        values.forEach(value -> write(out, value));
    }

    private List<T> readList(ByteBuf in, int maxSize) {
        int size = readLength(in);
        if (size > maxSize) {
            throw new IllegalArgumentException("A list of " + size + " is over the limit of " + maxSize + ".");
        }
        List<T> values = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            values.add(read(in));
        }
        return Collections.unmodifiableList(values);
    }

    private static byte[] readBytes(ByteBuf in) {
        byte[] bytes = new byte[readLength(in)];
        in.readBytes(bytes);
        return bytes;
    }

    private static int readLength(ByteBuf in) {
        int length = in.readInt();
        if (length < 0 || length > in.readableBytes()) {
            throw new CorruptedFrameException(
                    "A length of " + length + " exceeds the " + in.readableBytes() + " bytes left");
        }
        return length;
    }

    /** One pass over a record's fields. It reads them, unless it has a record to write. */
    static final class Fields<T> {
        private final ByteBuf buffer;
        private final @Nullable T toWrite;

        private Fields(ByteBuf buffer, @Nullable T toWrite) {
            this.buffer = buffer;
            this.toWrite = toWrite;
        }

        <F> F next(Codec<F> codec, Function<T, F> accessor) {
            if (toWrite == null) {
                return codec.read(buffer);
            }
            F value = accessor.apply(toWrite);
            codec.write(buffer, value);
            return value;
        }
    }
}
