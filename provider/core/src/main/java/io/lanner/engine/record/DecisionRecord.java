package io.lanner.engine.record;

import io.lanner.api.InDoubt;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.session.BranchId;

/** An operator's decision about a prepared branch, and who started that: {@code xid since:8 committed:1 user:value}. */
public record DecisionRecord(BranchId branch, long sinceMs, boolean committed, String user) implements StoredRecord {
    static DecisionRecord read(Decoder in) {
        return new DecisionRecord(BranchRecord.readId(in), in.getLong(), in.getByte() != 0, BranchRecord.readUser(in));
    }

    public InDoubt.State state() {
        return committed ? InDoubt.State.HEURISTICALLY_COMMITTED : InDoubt.State.HEURISTICALLY_ROLLED_BACK;
    }

    @Override
    public RecordType type() {
        return RecordType.DECISION;
    }

    @Override
    public void write(Encoder out) {
        BranchRecord.writeId(out, branch)
                .putLong(sinceMs)
                .putByte(committed ? 1 : 0)
                .putValue(user);
    }
}
