package io.lanner.store;

/**
 * How large one run's segments are, and how much room new data may not use. A full disk can be drained only if deletes can
 * still be written, and segments copied forward.
 */
record SegmentSizing(int segmentBytes, long reserveBytes) {
    private static final int RESERVE = 2;
    private static final int STEP_BYTES = 64 << 10;

    /**
     * A run needs two segments to start. On a full disk they are as large as that allows, since large values fill small ones badly,
     * and copying would then take more space than it frees. A disk that is small altogether gets the smallest. The reserve is always as large.
     */
    static SegmentSizing of(int preferredBytes, long usableBytes, long storedBytes) {
        boolean isSmall = usableBytes + storedBytes < (RESERVE + 2L) * preferredBytes;
        long largest = isSmall ? 0 : (usableBytes / 2 / STEP_BYTES - 1) * STEP_BYTES;
        long segmentBytes = Math.max(JournalStore.MIN_SEGMENT_BYTES, Math.min(preferredBytes, largest));
        return new SegmentSizing((int) segmentBytes, (long) RESERVE * preferredBytes);
    }

    /** Returns how many spare segments to keep. */
    int reserve() {
        return (int) (reserveBytes / segmentBytes);
    }
}
