package io.lanner.archive;

import io.lanner.spi.message.Body;
import io.lanner.spi.message.BodyType;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message's body as the fields of its line. */
final class Bodies {
    private Bodies() {}

    /** A queue manager stores any bytes that a client sends. Those that would not come back from {@code body} go as they are. */
    static Line write(Line line, BodyType type, byte[] body) {
        try {
            Object json = toJson(type, body);
            if (type == BodyType.BYTES || type == BodyType.OBJECT || comesBack(type, json, body)) {
                return line.withExact("body", json);
            }
        } catch (IllegalArgumentException malformed) {
            // It is written below.
        }
        return line.withExact("encodedBody", Base64.getEncoder().encodeToString(body));
    }

    static byte[] read(Fields line, BodyType type) {
        return line.optional("encodedBody", String.class)
                .map(Base64.getDecoder()::decode)
                .orElseGet(() -> fromJson(type, line).encode());
    }

    private static boolean comesBack(BodyType type, @Nullable Object json, byte[] body) {
        return Arrays.equals(
                body,
                fromJson(type, new Fields(new Line().withExact("body", json).fields))
                        .encode());
    }

    private static @Nullable Object toJson(BodyType type, byte[] body) {
        return switch (type) {
            case NONE -> null;
            case TEXT -> Body.Text.decode(body);
            case BYTES, OBJECT -> Base64.getEncoder().encodeToString(body);
            case MAP -> TypedValues.mapToJson(Body.NamedValues.decode(body));
            case STREAM ->
                Body.ValueSequence.decode(body).stream()
                        .map(TypedValues::toJson)
                        .toList();
        };
    }

    private static Body fromJson(BodyType type, Fields line) {
        return switch (type) {
            case NONE -> new Body.None();
            case TEXT -> new Body.Text(line.optional("body", String.class).orElse(null));
            case BYTES, OBJECT -> new Body.Bytes(Base64.getDecoder().decode(line.text("body")));
            case MAP -> new Body.NamedValues(TypedValues.mapFromJson(line.map("body")));
            case STREAM -> {
                List<?> values = line.required("body", List.class);
                yield new Body.ValueSequence(
                        values.stream().map(TypedValues::fromJson).toList());
            }
        };
    }
}
