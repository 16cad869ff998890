package io.lanner.engine.record;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.StreamMark;

/** How far a stream to a queue has come: {@code queue:address stream:value last:8 receiptQueue:address}. */
public record StreamRecord(Address queue, StreamMark last) implements StoredRecord {
    static StreamRecord read(Decoder in) {
        return new StreamRecord(
                requireNonNull(in.getAddress()),
                new StreamMark(in.getString(), in.getLong(), requireNonNull(in.getAddress())));
    }

    @Override
    public RecordType type() {
        return RecordType.STREAM;
    }

    @Override
    public void write(Encoder out) {
        out.putAddress(queue).putValue(last.stream()).putLong(last.ordinal()).putAddress(last.receiptQueue());
    }
}
