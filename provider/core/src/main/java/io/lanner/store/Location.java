package io.lanner.store;

/** Where a value lies, packed in a long: {@code slot:20 offset:24 length:20} bits. A slot stands for a segment. */
final class Location {
    private static final int OFFSET_BITS = 24;
    private static final int LENGTH_BITS = 20;

    static final int MAX_SEGMENT_BYTES = 1 << OFFSET_BITS;
    static final int SLOTS = 1 << (Long.SIZE - OFFSET_BITS - LENGTH_BITS);

    private Location() {}

    static long of(int slot, int offset, int length) {
        return (long) slot << (OFFSET_BITS + LENGTH_BITS) | (long) offset << LENGTH_BITS | length;
    }

    static int slot(long location) {
        return (int) (location >>> (OFFSET_BITS + LENGTH_BITS));
    }

    static int offset(long location) {
        return (int) (location >>> LENGTH_BITS) & (MAX_SEGMENT_BYTES - 1);
    }

    static int length(long location) {
        return (int) location & ((1 << LENGTH_BITS) - 1);
    }
}
