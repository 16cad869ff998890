package io.lanner.cluster.replica;

import io.lanner.log.Change;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Puts committed entries together into batches. One whose leader was deposed before its last entry never happened. It keeps no
 * entry, since that would be a second copy of a large value.
 */
public final class EntryReader {
    private final ByteBuffer header = ByteBuffer.allocate(Long.BYTES + Integer.BYTES);
    private @Nullable Change batch;

    /** The value whose end is still to come. */
    private @Nullable ByteBuffer value;

    /** Takes the next entry, and returns the changes of the batch that it completes, which may be none. */
    public Change read(ByteString entry) throws IOException {
        AppliedPosition.checkVersion(entry.byteAt(0));
        if (EntryWriter.isBarrier(entry)) {
            return new Change();
        }
        int flags = entry.byteAt(EntryWriter.FLAGS);
        if ((flags & EntryWriter.FIRST) != 0) {
            batch = new Change();
            header.clear();
            value = null;
        }
        Change steps = batch;
        if (steps == null) {
            throw new IOException("An entry goes on with a batch that has not begun");
        }
        decode(entry.substring(EntryWriter.HEADER_BYTES).asReadOnlyByteBuffer(), steps);
        if ((flags & EntryWriter.LAST) == 0) {
            return new Change();
        }
        if (header.position() > 0 || value != null) {
            throw new IOException("A batch ends within a step");
        }
        batch = null;
        return steps;
    }

    public boolean isBetweenBatches() {
        return batch == null;
    }

    private void decode(ByteBuffer piece, Change steps) {
        while (piece.hasRemaining()) {
            if (value == null && fill(header, piece)) {
                value = begin(header.getLong(0), header.getInt(Long.BYTES), steps);
                header.clear();
            }
            if (value != null && fill(value, piece)) {
                value = null;
            }
        }
    }

    /** Adds a step, and returns its value to be filled, if it has one. */
    private static @Nullable ByteBuffer begin(long key, int length, Change steps) {
        if (length == EntryWriter.DELETE) {
            steps.delete(key);
            return null;
        }
        byte[] bytes = new byte[length];
        steps.put(key, bytes);
        return ByteBuffer.wrap(bytes);
    }

    /** Tells whether the target is full afterwards. */
    private static boolean fill(ByteBuffer target, ByteBuffer source) {
        int count = Math.min(target.remaining(), source.remaining());
        target.put(source.slice(source.position(), count));
        source.position(source.position() + count);
        return !target.hasRemaining();
    }
}
