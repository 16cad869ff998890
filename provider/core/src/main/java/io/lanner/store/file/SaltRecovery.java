package io.lanner.store.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Finds a store's salt without its manifest. One whole frame is enough to find a salt that yields the same checksums as
 * the real one.
 */
public final class SaltRecovery {
    private SaltRecovery() {}

    /** Returns the salt that most segments' first frames agree on. */
    public static long deduce(Path directory, Set<Long> segments) throws IOException {
        Map<Long, Integer> votes = new HashMap<>();
        for (long segment : segments) {
            try (SegmentScanner scanner = new SegmentScanner(directory, segment, 0)) {
                Frame frame = scanner.unchecked();
                if (frame != null) {
                    long salt = CrcSolver.inputFor(frame.storedChecksum(), guess -> frame.checksum(guess, segment));
                    votes.merge(salt, 1, Integer::sum);
                }
            }
        }
        return votes.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0L);
    }
}
