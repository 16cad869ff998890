package io.lanner.store;

import java.io.IOException;

/** What a write needs of the file system besides a segment to go in. The committer's. */
interface FreeSpace {
    /** Where files are overwritten in place, a segment that has been filled with zeros has all the space that it needs. */
    FreeSpace IN_SEGMENTS = new FreeSpace() {
        @Override
        public boolean hasBesidesReserve(long bytes, long prepaid) {
            return true;
        }

        @Override
        public boolean has(long bytes, long leaving) {
            return true;
        }

        @Override
        public long roomBesidesReserve(long prepaid) {
            return Long.MAX_VALUE;
        }

        @Override
        public long room(long inSegments) {
            return inSegments;
        }
    };

    /** Tells whether this much can be written without touching the reserve, or what the live records have prepaid. */
    boolean hasBesidesReserve(long bytes, long prepaid) throws IOException;

    /** Tells whether this much can be written, from the reserve if need be, so that some more is left. */
    boolean has(long bytes, long leaving) throws IOException;

    /** Returns about the most for which {@link #hasBesidesReserve} holds. */
    long roomBesidesReserve(long prepaid) throws IOException;

    /** Returns how much can be written in all, the reserve included, if segments can be had for this much. */
    long room(long inSegments) throws IOException;
}
