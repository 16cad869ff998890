package io.lanner.engine.record;

import io.lanner.spi.message.Encoder;

/** Says that no id at or above a limit has been used: {@code limit:8}. */
public record IdLimitRecord(long limit) implements StoredRecord {
    @Override
    public RecordType type() {
        return RecordType.ID_LIMIT;
    }

    @Override
    public void write(Encoder out) {
        out.putLong(limit);
    }
}
