package io.lanner.engine.record;

import io.lanner.spi.message.Encoder;
import java.util.UUID;

/** The identity that a peer had when it was last reached: {@code peer:value uuid:16}. */
public record PeerRecord(String name, UUID id) implements StoredRecord {
    @Override
    public RecordType type() {
        return RecordType.PEER;
    }

    @Override
    public void write(Encoder out) {
        out.putValue(name).putUuid(id);
    }
}
