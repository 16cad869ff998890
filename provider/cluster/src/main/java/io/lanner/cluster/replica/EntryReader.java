package io.lanner.cluster.replica;

import io.lanner.log.Change;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** Puts committed entries together into batches. One whose leader was deposed before its last entry never happened. */
public final class EntryReader {
    private final List<InputStream> pieces = new ArrayList<>();

    /** Takes the next entry, and returns the changes of the batch that it completes, which may be none. */
    public Change read(ByteString entry) throws IOException {
        AppliedPosition.checkVersion(entry.byteAt(0));
        if (EntryWriter.isBarrier(entry)) {
            return new Change();
        }
        int flags = entry.byteAt(EntryWriter.FLAGS);
        if ((flags & EntryWriter.FIRST) != 0) {
            pieces.clear();
        }
        pieces.add(entry.substring(EntryWriter.HEADER_BYTES).newInput());
        return (flags & EntryWriter.LAST) != 0 ? decode() : new Change();
    }

    public boolean isBetweenBatches() {
        return pieces.isEmpty();
    }

    private Change decode() throws IOException {
        long remaining = 0;
        for (InputStream piece : pieces) {
            remaining += piece.available();
        }
        Change change = new Change();
        DataInputStream in = new DataInputStream(new SequenceInputStream(Collections.enumeration(pieces)));
        while (remaining > 0) {
            long key = in.readLong();
            int length = in.readInt();
            remaining -= Long.BYTES + Integer.BYTES;
            if (length == EntryWriter.DELETE) {
                change.delete(key);
            } else {
                byte[] value = new byte[length];
                in.readFully(value);
                change.put(key, value);
                remaining -= length;
            }
        }
        pieces.clear();
        return change;
    }
}
