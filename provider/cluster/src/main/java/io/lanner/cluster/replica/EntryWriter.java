package io.lanner.cluster.replica;

import io.lanner.log.Change;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * Cuts a batch of changes into entries of the replicated log. {@link EntryReader} puts them together again.
 *
 * <pre>
 * entry: version:1 flags:1 term:8 piece       flags: 1 first of its batch, 2 last, 4 barrier
 * batch: (key:8 length:4 value)*              a length of -1 is a delete
 * </pre>
 */
public final class EntryWriter extends OutputStream {
    /** Leaves room within a MiB for what Ratis adds. */
    static final int MAX_BYTES = (1 << 20) - 1024;

    static final int FLAGS = 1;
    static final int TERM = 2;
    static final int HEADER_BYTES = 10;
    static final int FIRST = 1;
    static final int LAST = 2;
    static final int BARRIER = 4;
    static final int DELETE = -1;

    /** Takes an entry, and returns once it is committed. */
    public interface Sink {
        void commit(ByteString entry) throws IOException;
    }

    private final long term;
    private final Sink sink;
    private final ByteBuffer entry = ByteBuffer.allocate(MAX_BYTES).position(HEADER_BYTES);
    private final DataOutputStream out = new DataOutputStream(this);
    private int flags = FIRST;

    /** Takes the term in which its engine began to lead. */
    public EntryWriter(long term, Sink sink) {
        this.term = term;
        this.sink = sink;
    }

    /** Returns an entry that changes nothing, and so may come from any member and in the middle of a batch. */
    public static ByteString barrier() {
        return withHeader(ByteBuffer.allocate(HEADER_BYTES).position(HEADER_BYTES), BARRIER, 0);
    }

    public static boolean isBarrier(ByteString entry) {
        return entry.byteAt(FLAGS) == BARRIER;
    }

    public static long termOf(ByteString entry) {
        return entry.asReadOnlyByteBuffer().slice().getLong(TERM);
    }

    public void add(Change change) throws IOException {
        for (Change.Step step : change.steps()) {
            out.writeLong(step.key());
            out.writeInt(step.isDelete() ? DELETE : Math.toIntExact(step.length()));
            for (byte[] piece : step.pieces()) {
                write(piece);
            }
        }
    }

    /** Commits what has been added since the last call. An empty batch is an entry too. */
    public void endBatch() throws IOException {
        flags |= LAST;
        commit();
        flags = FIRST;
    }

    @Override
    public void write(int oneByte) throws IOException {
        makeRoom();
        entry.put((byte) oneByte);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int written = 0; written < length; ) {
            makeRoom();
            int count = Math.min(length - written, entry.remaining());
            entry.put(bytes, offset + written, count);
            written += count;
        }
    }

    private void makeRoom() throws IOException {
        if (!entry.hasRemaining()) {
            commit();
            flags = 0;
        }
    }

    private void commit() throws IOException {
        sink.commit(withHeader(entry, flags, term));
        entry.clear().position(HEADER_BYTES);
    }

    private static ByteString withHeader(ByteBuffer entry, int flags, long term) {
        entry.put(0, AppliedPosition.FORMAT_VERSION).put(FLAGS, (byte) flags).putLong(TERM, term);
        return ByteString.copyFrom(entry.flip());
    }
}
