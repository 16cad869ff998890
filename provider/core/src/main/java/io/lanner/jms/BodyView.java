package io.lanner.jms;

import io.lanner.spi.BodyType;
import io.lanner.spi.Decoder;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/**
 * A message's body as plain data, for tools that show messages and must not deserialize them. Not for applications.
 *
 * @param body null, a string, a map, a list, or the bytes of a bytes or an object message
 */
public record BodyView(BodyType type, @Nullable Object body) {
    /** Takes a message that Lanner made. */
    public static BodyView of(Message message) {
        LannerMessage own = (LannerMessage) message;
        return of(own.bodyType(), own.encodeBody().clone());
    }

    public static BodyView of(BodyType type, byte[] encoded) {
        Object body = switch (type) {
            case NONE -> null;
            case TEXT -> new Decoder(encoded).getValue();
            case MAP -> new Decoder(encoded).getMap();
            case STREAM -> new Decoder(encoded).getValues();
            case BYTES, OBJECT -> encoded;
        };
        return new BodyView(type, body);
    }
}
