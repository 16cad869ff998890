package io.lanner.engine.record;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/** How one record names a queue: {@code queueId:8 suffix:value}. The suffix is empty, or names its journal or a subqueue. */
public record QueueReference(long id, String suffix) {
    static QueueReference read(Decoder in) {
        return new QueueReference(in.getLong(), in.getString());
    }

    Encoder write(Encoder out) {
        return out.putLong(id).putValue(suffix);
    }
}
