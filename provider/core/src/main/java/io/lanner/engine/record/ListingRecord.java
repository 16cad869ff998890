package io.lanner.engine.record;

import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/** The directory's entry for another machine's public queue: {@code path:value formatName:value map created:8 modified:8}. */
public record ListingRecord(String path, String formatName, QueueProperties properties, long createdMs, long modifiedMs)
        implements StoredRecord {
    static ListingRecord read(Decoder in) {
        return new ListingRecord(
                in.getString(), in.getString(), QueueRecord.readProperties(in), in.getLong(), in.getLong());
    }

    @Override
    public RecordType type() {
        return RecordType.LISTING;
    }

    @Override
    public void write(Encoder out) {
        out.putValue(path)
                .putValue(formatName)
                .putMap(properties.asMap())
                .putLong(createdMs)
                .putLong(modifiedMs);
    }
}
