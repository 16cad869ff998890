package io.lanner.store;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** One journal file, and how much of it is still needed. Guarded by its {@link RecordIndex}. */
final class Segment {
    private static final long RETRY_NS = TimeUnit.SECONDS.toNanos(5);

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

    /** When its file last could not be opened for copying. */
    OptionalLong unopenedAtNs = OptionalLong.empty();

    Segment(long id, int slot, Path file, int fileBytes) {
        this.id = id;
        this.slot = slot;
        this.file = file;
        this.fileBytes = fileBytes;
    }

    /** One that could not be opened lately is passed over, or it would be chosen each time and keep all others from being freed. */
    boolean canBeCopied() {
        return sealed && !copied && (unopenedAtNs.isEmpty() || System.nanoTime() - unopenedAtNs.getAsLong() > RETRY_NS);
    }
}
