package io.lanner.engine.record;

import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.util.List;
import java.util.UUID;

/** The stored messages in transit to a peer: {@code peer:value stream:16 number:8 count:4 (index:4 queueId:8 place:8)*}. */
public record BatchRecord(String peer, UUID stream, long number, List<InTransit> messages) implements StoredRecord {
    /** One of them, with the index that the answer calls it by. */
    public record InTransit(int index, long queueId, long place) {}

    static BatchRecord read(Decoder in) {
        return new BatchRecord(
                in.getString(),
                in.getUuid(),
                in.getLong(),
                in.getList(each -> new InTransit(each.getInt(), each.getLong(), each.getLong())));
    }

    @Override
    public RecordType type() {
        return RecordType.BATCH;
    }

    @Override
    public void write(Encoder out) {
        out.putValue(peer)
                .putUuid(stream)
                .putLong(number)
                .putList(
                        messages,
                        each -> out.putInt(each.index()).putLong(each.queueId()).putLong(each.place()));
    }
}
