package io.lanner.store.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A checksummed run of puts and deletes, which is the payload of one journal record.
 *
 * <pre>
 * frame:  crc:4 sequence:8 syncedSequence:8 note:8 last:1 (put | delete)*
 * put:    'P' key:8 length:4 crc:4 value
 * delete: 'D' key:8 segment:8
 * </pre>
 *
 * A delete names the segment of the put that it cancels, so it is needed exactly as long as that segment exists. A put
 * that replaces another comes with a delete for it.
 *
 * @param bytes the payload, which starts at index 0
 * @param offset where the payload starts in its segment
 */
public record Frame(ByteBuffer bytes, int offset) {
    public static final int SEQUENCE = 4;
    public static final int SYNCED_SEQUENCE = 12;

    /** The header's {@code note}: the last write of the {@link UnsyncedRing} that the frames up to here include. */
    public static final int RING_SEQUENCE = 20;

    public static final int LAST = 28;
    public static final int HEADER_BYTES = 29;

    public static final byte PUT = 'P';
    public static final int PUT_BYTES = 17;
    public static final byte DELETE = 'D';
    public static final int DELETE_BYTES = 17;

    /** Leaves room for small steps beside a full part. */
    public static final int MAX_BYTES = Parts.FULL_BYTES + (64 << 10);

    /** Where a put's value lies within the segment. */
    public record Put(long key, int valueOffset, int length) {}

    /** Receives a frame's steps. Offsets are within the segment. */
    public interface Visitor {
        void put(long key, int valueOffset, int length) throws IOException;

        void delete(long key, long subjectSegment) throws IOException;
    }

    /** Receives the puts of a damaged frame. */
    public interface Rescuer {
        void put(long key, int valueOffset, int length, boolean isWhole);
    }

    public static int checksum(long salt, long segment, int offset, byte[] bytes, int start, int length) {
        long place = segment * RecordLocation.MAX_SEGMENT_BYTES + offset;
        return Checksums.placed(salt, place, bytes, start + SEQUENCE, length - SEQUENCE);
    }

    /** Tells whether the bytes at {@code start} are an undamaged put of this key and length. */
    public static boolean isWholePut(byte[] bytes, int start, long key, int length) {
        ByteBuffer put = ByteBuffer.wrap(bytes).position(start);
        return put.get() == PUT
                && put.getLong() == key
                && put.getInt() == length
                && put.getInt() == Checksums.of(bytes, start + PUT_BYTES, length);
    }

    public int checksum(long salt, long segment) {
        return checksum(salt, segment, offset, bytes.array(), bytes.arrayOffset(), bytes.limit());
    }

    int length() {
        return bytes.limit();
    }

    Frame copy() {
        return new Frame(ByteBuffer.wrap(value(offset, length())), offset);
    }

    /** Returns the bits in which a value's checksum differs from the stored one, and so 0 if the value is whole. */
    public int mismatch(Put put) {
        int at = put.valueOffset() - offset;
        return bytes.getInt(at - Integer.BYTES) ^ Checksums.of(bytes.array(), bytes.arrayOffset() + at, put.length());
    }

    /** The frame must be well formed. */
    List<Put> puts() {
        List<Put> puts = new ArrayList<>();
        for (int at = HEADER_BYTES; at < length(); at += stepBytes(at)) {
            if (bytes.get(at) == PUT) {
                puts.add(new Put(bytes.getLong(at + 1), offset + at + PUT_BYTES, stepBytes(at) - PUT_BYTES));
            }
        }
        return puts;
    }

    int storedChecksum() {
        return bytes.getInt(0);
    }

    long sequence() {
        return bytes.getLong(SEQUENCE);
    }

    /** Returns the last frame that was known to be synced when this one was written. */
    long syncedSequence() {
        return bytes.getLong(SYNCED_SEQUENCE);
    }

    /** Tells whether this frame ends its batch. A batch that lacks its last frame never happened. */
    boolean isLast() {
        return bytes.get(LAST) != 0;
    }

    public JournalPosition position() {
        return new JournalPosition(sequence(), bytes.getLong(RING_SEQUENCE));
    }

    public byte[] value(int valueOffset, int length) {
        byte[] value = new byte[length];
        bytes.get(valueOffset - offset, value);
        return value;
    }

    /** Tells whether its steps fill it exactly. A checksum can hold by chance, or after a repair by hand. */
    boolean isWellFormed() {
        int at = HEADER_BYTES;
        for (int step = stepBytes(at); step > 0; step = stepBytes(at)) {
            at += step;
        }
        return at == bytes.limit();
    }

    public void accept(Visitor visitor) throws IOException {
        ByteBuffer in = bytes.duplicate().position(HEADER_BYTES);
        while (in.hasRemaining()) {
            byte tag = in.get();
            long key = in.getLong();
            if (tag == DELETE) {
                visitor.delete(key, in.getLong());
            } else {
                int length = in.getInt();
                int value = in.position() + Integer.BYTES;
                visitor.put(key, offset + value, length);
                in.position(value + length);
            }
        }
    }

    /**
     * Follows the steps of a damaged frame while they make sense, and returns where they stop. It never searches for one,
     * since a message's body could imitate it.
     */
    public int rescue(Rescuer rescuer) {
        int at = HEADER_BYTES;
        for (int step = stepBytes(at); step > 0; step = stepBytes(at)) {
            if (bytes.get(at) == PUT) {
                long key = bytes.getLong(at + 1);
                int length = step - PUT_BYTES;
                int present = Math.min(length, bytes.limit() - at - PUT_BYTES);
                boolean isWhole = present == length && isWholePut(bytes.array(), bytes.arrayOffset() + at, key, length);
                rescuer.put(key, offset + at + PUT_BYTES, present, isWhole);
            }
            at += step;
        }
        return at;
    }

    /** Returns how long the step here says it is, or 0 if no step starts here. */
    private int stepBytes(int at) {
        if (at + PUT_BYTES > bytes.limit() || bytes.getLong(at + 1) < 0) {
            return 0;
        }
        if (bytes.get(at) == DELETE) {
            return DELETE_BYTES;
        }
        int length = bytes.getInt(at + 1 + Long.BYTES);
        return bytes.get(at) == PUT && length >= 0 && length <= Parts.FULL_BYTES ? PUT_BYTES + length : 0;
    }
}
