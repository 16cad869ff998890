package io.lanner.store.file;

import io.lanner.log.Log;

/**
 * A value is stored in parts, so that none outgrows a segment. A part's number goes above the bits of the record's
 * key. Every part but the last is full; the last is not, even if that leaves it empty.
 */
public final class Parts {
    public static final int FULL_BYTES = 512 << 10;

    /** How much is added to a part's key to get the next one's. */
    public static final long STRIDE = 1L << Log.KEY_BITS;

    private Parts() {}

    public static long count(long valueBytes) {
        return valueBytes / FULL_BYTES + 1;
    }
}
