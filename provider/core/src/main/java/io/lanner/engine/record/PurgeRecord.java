package io.lanner.engine.record;

import io.lanner.spi.message.Encoder;

/** Marks a queue's messages with lower ids than its own as purged: {@code queue}. */
public record PurgeRecord(QueueReference queue) implements StoredRecord {
    @Override
    public RecordType type() {
        return RecordType.PURGE;
    }

    @Override
    public void write(Encoder out) {
        queue.write(out);
    }
}
