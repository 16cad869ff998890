package io.lanner.store;

import io.lanner.log.Log;

/**
 * A value is stored in parts, so that none outgrows a segment. A part's number goes above the bits of the record's
 * key. Every part but the last is full; the last is not, even if that leaves it empty.
 */
final class Parts {
    static final int FULL_BYTES = 512 << 10;

    /** How much is added to a part's key to get the next one's. */
    static final long STRIDE = 1L << Log.KEY_BITS;

    private Parts() {}

    static long count(long valueBytes) {
        return valueBytes / FULL_BYTES + 1;
    }
}
