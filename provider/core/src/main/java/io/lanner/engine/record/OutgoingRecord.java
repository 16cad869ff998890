package io.lanner.engine.record;

import static java.util.Objects.requireNonNull;

import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;

/** An outgoing queue: {@code address machine:value paused:1 basePriority:4}. */
public record OutgoingRecord(Address destination, String machine, boolean paused, int basePriority)
        implements StoredRecord {
    static OutgoingRecord read(Decoder in) {
        return new OutgoingRecord(requireNonNull(in.getAddress()), in.getString(), in.getByte() != 0, in.getInt());
    }

    @Override
    public RecordType type() {
        return RecordType.OUTGOING;
    }

    @Override
    public void write(Encoder out) {
        out.putAddress(destination).putValue(machine).putByte(paused ? 1 : 0).putInt(basePriority);
    }
}
