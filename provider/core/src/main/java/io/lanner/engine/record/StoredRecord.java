package io.lanner.engine.record;

import io.lanner.log.Change;
import io.lanner.spi.message.Encoder;

/** A record's value. Its first byte is its type's code. */
public interface StoredRecord {
    RecordType type();

    /** Writes what follows the type's code. */
    void write(Encoder out);

    default byte[] encode() {
        Encoder out = new Encoder().putByte(type().code());
        write(out);
        return out.toBytes();
    }

    /** Adds it to a change under an id, and returns that change. */
    default Change putIn(Change change, long id) {
        return change.put(RecordKeys.key(id), encode());
    }
}
