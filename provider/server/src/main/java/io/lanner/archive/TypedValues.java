package io.lanner.archive;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of properties and bodies in JSON, which alone cannot tell an int from a long or bytes from text. */
final class TypedValues {
    private static final Map<Class<?>, String> NAMES = Map.of(
            Byte.class, "byte",
            Short.class, "short",
            Character.class, "char",
            Integer.class, "int",
            Long.class, "long",
            Float.class, "float",
            Double.class, "double");

    private TypedValues() {}

    /** Numbers go as strings, since many JSON readers round large ones and none takes NaN. */
    static @Nullable Object toJson(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Map.of("bytes", Base64.getEncoder().encodeToString(bytes));
        }
        String type = value == null ? null : NAMES.get(value.getClass());
        return type == null ? value : Map.of(type, String.valueOf(value));
    }

    static Map<String, @Nullable Object> mapToJson(Map<String, @Nullable Object> values) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        values.forEach((name, value) -> json.put(name, toJson(value)));
        return json;
    }

    static @Nullable Object fromJson(@Nullable Object json) {
        if (json == null || json instanceof String || json instanceof Boolean) {
            return json;
        }
        if (!(json instanceof Map<?, ?> typed) || typed.size() != 1) {
            throw new IllegalArgumentException("The value " + json + " needs a type, as in {\"int\":\"5\"}.");
        }
        Map.Entry<?, ?> only = typed.entrySet().iterator().next();
        String text = String.valueOf(only.getValue());
        return switch (String.valueOf(only.getKey())) {
            case "bytes" -> Base64.getDecoder().decode(text);
            case "byte" -> Byte.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "char" -> character(text);
            case "int" -> Integer.valueOf(text);
            case "long" -> Long.valueOf(text);
            case "float" -> Float.valueOf(text);
            case "double" -> Double.valueOf(text);
            default -> throw new IllegalArgumentException("'" + only.getKey() + "' is no type.");
        };
    }

    static Map<String, @Nullable Object> mapFromJson(Map<?, ?> json) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        json.forEach((name, value) -> values.put(String.valueOf(name), fromJson(value)));
        return values;
    }

    private static Character character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("'" + text + "' is not one char.");
        }
        return text.charAt(0);
    }
}
