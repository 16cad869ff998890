package io.lanner.archive;

import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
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
                .orElseGet(() -> fromJson(type, line));
    }

    private static boolean comesBack(BodyType type, @Nullable Object json, byte[] body) {
        return Arrays.equals(body, fromJson(type, new Fields(new Line().withExact("body", json).fields)));
    }

    private static @Nullable Object toJson(BodyType type, byte[] body) {
        return switch (type) {
            case NONE -> null;
            case TEXT -> new Decoder(body).getValue();
            case BYTES, OBJECT -> Base64.getEncoder().encodeToString(body);
            case MAP -> TypedValues.mapToJson(new Decoder(body).getMap());
            case STREAM ->
                new Decoder(body).getValues().stream().map(TypedValues::toJson).toList();
        };
    }

    private static byte[] fromJson(BodyType type, Fields line) {
        Encoder out = new Encoder();
        return switch (type) {
            case NONE -> out.toBytes();
            case TEXT ->
                out.putValue(line.optional("body", String.class).orElse(null)).toBytes();
            case BYTES, OBJECT -> Base64.getDecoder().decode(line.text("body"));
            case MAP -> out.putMap(TypedValues.mapFromJson(line.map("body"))).toBytes();
            case STREAM -> {
                List<?> values = line.required("body", List.class);
                values.forEach(value -> out.putValue(TypedValues.fromJson(value)));
                yield out.toBytes();
            }
        };
    }
}
