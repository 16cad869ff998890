package io.lanner.store;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One journal file, and how much of it is still needed. Guarded by its {@link RecordIndex}. */
final class Segment {
    final long id;
    final int slot;
    final Path file;
    final int fileBytes;

    /** For each other segment that still exists, the bytes of the deletes here that cancel its puts. */
    final Map<Segment, Integer> deleteBytesBySubject = new HashMap<>();

    /** The segments that list this one in {@link #deleteBytesBySubject}. */
    final Set<Segment> cancelledIn = new HashSet<>();

    /** The bytes that would have to be copied to free this segment. */
    int neededBytes;

    int livePuts;
    int largestPart;

    /** How far it can be read. */
    int writtenBytes;

    boolean sealed;

    /** All that could be copied forward has been. */
    boolean copied;

    boolean freed;

    Segment(long id, int slot, Path file, int fileBytes) {
        this.id = id;
        this.slot = slot;
        this.file = file;
        this.fileBytes = fileBytes;
    }

    boolean canBeCopied() {
        return sealed && !copied;
    }
}
