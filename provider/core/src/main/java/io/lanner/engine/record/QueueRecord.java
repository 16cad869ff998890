package io.lanner.engine.record;

import static java.util.Objects.requireNonNull;

import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.util.HashMap;
import java.util.Map;

/**
 * A queue's definition: {@code address map number:8 created:8 modified:8 flags:1}.
 *
 * @param number what it has in {@code PRIVATE=} names, and the source of its GUID; 0 if no one has declared it
 * @param provisional whether an MDB created it, and nothing has said what kind it is
 * @param unicodeName whether it is known to have been created since names are folded by Unicode's rule
 * @param deleted whether this replaces a queue's or a subscription's record until the last of its messages is gone
 */
public record QueueRecord(
        Address address,
        QueueProperties properties,
        long number,
        long createdMs,
        long modifiedMs,
        boolean provisional,
        boolean unicodeName,
        boolean deleted)
        implements StoredRecord {
    static final int UNICODE_NAME = 2;

    private static final int PROVISIONAL = 1;

    static QueueRecord read(Decoder in, boolean deleted) {
        Address address = requireNonNull(in.getAddress());
        QueueProperties properties = readProperties(in);
        long number = in.getLong();
        long createdMs = in.getLong();
        long modifiedMs = in.getLong();
        int flags = in.getByte();
        return new QueueRecord(
                address,
                properties,
                number,
                createdMs,
                modifiedMs,
                (flags & PROVISIONAL) != 0,
                (flags & UNICODE_NAME) != 0,
                deleted);
    }

    static QueueProperties readProperties(Decoder in) {
        Map<String, String> properties = new HashMap<>();
        in.getMap().forEach((name, value) -> properties.put(name, String.valueOf(value)));
        return QueueProperties.NONE.with(properties);
    }

    @Override
    public RecordType type() {
        return deleted ? RecordType.DELETED_QUEUE : RecordType.QUEUE;
    }

    @Override
    public void write(Encoder out) {
        out.putAddress(address)
                .putMap(properties.asMap())
                .putLong(number)
                .putLong(createdMs)
                .putLong(modifiedMs)
                .putByte((provisional ? PROVISIONAL : 0) | (unicodeName ? UNICODE_NAME : 0));
    }
}
