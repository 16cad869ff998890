package io.lanner.store;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds a store's salt without its manifest. A CRC is linear in its input, so one whole frame gives 32 equations for a
 * salt of 32 bits that yields the same checksums as the real one.
 */
final class Salts {
    private Salts() {}

    /** Returns the salt that most segments' first frames agree on. */
    static long deduce(Path directory, Set<Long> segments) throws IOException {
        Map<Long, Integer> votes = new HashMap<>();
        for (long segment : segments) {
            try (SegmentScanner scanner = new SegmentScanner(directory, segment, 0)) {
                Frame frame = scanner.unchecked();
                if (frame != null) {
                    votes.merge(solve(frame, segment), 1, Integer::sum);
                }
            }
        }
        return votes.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0L);
    }

    /** Gaussian elimination. Each row holds a change of the checksum above the change of the salt that causes it. */
    private static long solve(Frame frame, long segment) {
        int base = frame.checksum(0, segment);
        long[] rowsByTopBit = new long[Integer.SIZE];
        for (int bit = 0; bit < Integer.SIZE; bit++) {
            long salt = 1L << bit;
            long row = reduce((long) (frame.checksum(salt, segment) ^ base) << Integer.SIZE | salt, rowsByTopBit);
            rowsByTopBit[Long.numberOfLeadingZeros(row)] = row;
        }
        return reduce((long) (frame.storedChecksum() ^ base) << Integer.SIZE, rowsByTopBit);
    }

    private static long reduce(long row, long[] rowsByTopBit) {
        long reduced = row;
        for (int top = 0; top < Integer.SIZE; top++) {
            if (Long.numberOfLeadingZeros(reduced) == top) {
                reduced ^= rowsByTopBit[top];
            }
        }
        return reduced;
    }
}
