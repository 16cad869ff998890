package io.lanner.store.file;

/** Where a value lies, packed in a long: {@code slot:20 offset:24 length:20} bits. A slot stands for a segment. */
public final class RecordLocation {
    private static final int OFFSET_BITS = 24;
    private static final int LENGTH_BITS = 20;

    public static final int MAX_SEGMENT_BYTES = 1 << OFFSET_BITS;
    public static final int SLOTS = 1 << (Long.SIZE - OFFSET_BITS - LENGTH_BITS);

    private RecordLocation() {}

    public static long of(int slot, int offset, int length) {
        return (long) slot << (OFFSET_BITS + LENGTH_BITS) | (long) offset << LENGTH_BITS | length;
    }

    public static int slot(long location) {
        return (int) (location >>> (OFFSET_BITS + LENGTH_BITS));
    }

    public static int offset(long location) {
        return (int) (location >>> LENGTH_BITS) & (MAX_SEGMENT_BYTES - 1);
    }

    public static int length(long location) {
        return (int) location & ((1 << LENGTH_BITS) - 1);
    }
}
