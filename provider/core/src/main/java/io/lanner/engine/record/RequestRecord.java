package io.lanner.engine.record;

import io.lanner.spi.message.Encoder;
import java.util.UUID;

/** Says that a remote client's request was applied: {@code client:16 requestId:8}. */
public record RequestRecord(UUID client, long requestId) implements StoredRecord {
    @Override
    public RecordType type() {
        return RecordType.REQUEST;
    }

    @Override
    public void write(Encoder out) {
        out.putUuid(client).putLong(requestId);
    }
}
