package io.lanner.engine.record;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.util.UUID;

/** The queue manager's own: {@code uuid:16 quotaKb:8 lastQueueNumber:8}. */
public record ManagerRecord(UUID id, long quotaKb, long lastQueueNumber) implements StoredRecord {
    static ManagerRecord read(Decoder in) {
        return new ManagerRecord(in.getUuid(), in.getLong(), in.getLong());
    }

    @Override
    public RecordType type() {
        return RecordType.MANAGER;
    }

    @Override
    public void write(Encoder out) {
        out.putUuid(id).putLong(quotaKb).putLong(lastQueueNumber);
    }
}
