package io.lanner.archive;

import io.lanner.api.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One JSON object. A field that is missing, of the wrong type or never asked for is an error that names it. */
final class Fields {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Map<?, ?> unread;

    Fields(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> map)) {
            throw new IllegalArgumentException("A JSON object is expected.");
        }
        this.unread = new HashMap<>(map);
    }

    boolean has(String name) {
        return unread.get(name) != null;
    }

    @Nullable
    Object any(String name) {
        return unread.remove(name);
    }

    <T> Optional<T> optional(String name, Class<T> type) {
        Object value = any(name);
        if (value != null && !type.isInstance(value)) {
            throw new IllegalArgumentException("The field '" + name + "' is not a " + type.getSimpleName() + ".");
        }
        return Optional.ofNullable(type.cast(value));
    }

    <T> T required(String name, Class<T> type) {
        return optional(name, type)
                .orElseThrow(() -> new IllegalArgumentException("The field '" + name + "' is missing."));
    }

    String text(String name) {
        return required(name, String.class);
    }

    String textOrEmpty(String name) {
        return optional(name, String.class).orElse("");
    }

    boolean flag(String name) {
        return optional(name, Boolean.class).orElse(false);
    }

    /** Returns a whole number from 0 up, which is 0 if it is missing. */
    long number(String name, long most) {
        return number(name, 0, most);
    }

    long number(String name, long least, long most) {
        return Values.number(name, optional(name, Number.class).orElse(0).toString(), least, most);
    }

    /** Returns a time, or another number that is stored as whoever sent it gave it. */
    long anyNumber(String name) {
        return number(name, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    int count(String name) {
        return (int) number(name, Integer.MAX_VALUE);
    }

    /** Returns the id of the item's record. */
    long record() {
        return number("record", Long.MAX_VALUE);
    }

    /** {@link UUID#fromString} would also take one that has lost some digits. */
    UUID uuid(String name) {
        String text = text(name);
        if (!UUID_TEXT.matcher(text).matches()) {
            throw new IllegalArgumentException("The field '" + name + "' is not a UUID: '" + text + "'.");
        }
        return UUID.fromString(text);
    }

    List<?> list(String name) {
        Object value = optional(name, List.class).orElse(null);
        return value instanceof List<?> list ? list : List.of();
    }

    Map<?, ?> map(String name) {
        Object value = optional(name, Map.class).orElse(null);
        return value instanceof Map<?, ?> map ? map : Map.of();
    }

    <E extends Enum<E>> E choice(String name, Class<E> type) {
        String text = text(name);
        return Arrays.stream(type.getEnumConstants())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("The field '" + name + "' cannot be '" + text + "'."));
    }

    /** Reads an object within this one, if it is there. */
    <T> @Nullable T nested(String name, Function<Fields, T> reader) {
        Object value = any(name);
        return value == null ? null : new Fields(value).readWhole(reader);
    }

    /** Refuses a field that the reader leaves, since it would be lost. */
    <T> T readWhole(Function<Fields, T> reader) {
        T result = reader.apply(this);
        if (!unread.isEmpty()) {
            throw new IllegalArgumentException("These fields are unknown: " + unread.keySet() + ".");
        }
        return result;
    }
}
