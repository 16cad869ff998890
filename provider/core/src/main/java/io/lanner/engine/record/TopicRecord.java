package io.lanner.engine.record;

import static java.util.Objects.requireNonNull;

import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/** A topic's definition: {@code address map flags:1}. */
public record TopicRecord(Address address, QueueProperties properties, boolean unicodeName) implements StoredRecord {
    static TopicRecord read(Decoder in) {
        Address address = requireNonNull(in.getAddress());
        QueueProperties properties = QueueRecord.readProperties(in);
        // A record of format 1 has no flags.
        return new TopicRecord(address, properties, !in.isAtEnd() && (in.getByte() & QueueRecord.UNICODE_NAME) != 0);
    }

    @Override
    public RecordType type() {
        return RecordType.TOPIC;
    }

    @Override
    public void write(Encoder out) {
        out.putAddress(address).putMap(properties.asMap()).putByte(unicodeName ? QueueRecord.UNICODE_NAME : 0);
    }
}
