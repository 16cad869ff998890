package io.lanner.store;

/**
 * How large one run's segments are, and how many spare ones new data may not use. A full disk can be drained only if
 * deletes can still be written.
 */
record Sizing(int segmentBytes, int reserve) {
    private static final int RESERVE = 2;

    /** On a disk that is nearly full, a run makes small segments so that it can start at all. Its reserve stays as large. */
    static Sizing of(int preferredBytes, long usableBytes) {
        boolean tight = usableBytes < (RESERVE + 2L) * preferredBytes;
        int segmentBytes = tight ? JournalStore.MIN_SEGMENT_BYTES : preferredBytes;
        return new Sizing(segmentBytes, RESERVE * preferredBytes / segmentBytes);
    }

    long reserveBytes() {
        return (long) reserve * segmentBytes;
    }
}
