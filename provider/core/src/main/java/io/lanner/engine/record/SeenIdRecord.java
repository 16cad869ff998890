package io.lanner.engine.record;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.MessageId;

/** Says that a message was taken: {@code queue:address messageId:20}. One that was sent to two queues has one id in both. */
public record SeenIdRecord(Address queue, MessageId id) implements StoredRecord {
    static SeenIdRecord read(Decoder in) {
        return new SeenIdRecord(requireNonNull(in.getAddress()), new MessageId(in.getUuid(), in.getInt()));
    }

    @Override
    public RecordType type() {
        return RecordType.SEEN_ID;
    }

    @Override
    public void write(Encoder out) {
        out.putAddress(queue).putUuid(id.incarnation()).putInt(id.number());
    }
}
