package io.lanner.store.file;

import io.lanner.api.MessageQueueException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a crash left in the segments that were open: whole batches, and perhaps a torn one.
 *
 * <p>A power failure can keep any part of the last batch. So a gap is a tear unless something proves that the missing
 * frame had been synced: a later frame or the manifest that says so. Then it is damage.
 */
public final class JournalTail {
    private final Path directory;
    private final Manifest manifest;

    /** The lengths up to the end of the last whole batch. */
    private final NavigableMap<Long, Integer> wholeLengths = new TreeMap<>();

    private final NavigableMap<Long, Integer> readLengths = new TreeMap<>();
    private JournalPosition end;
    private long lastSequence;
    private long provenSynced;
    private @Nullable MessageQueueException firstGap;
    private @Nullable MessageQueueException endOfFrames;

    /** Up to this frame, one whose damage can be located counts as there. A later one may be torn. */
    private final long knownSynced;

    private JournalTail(Path directory, Manifest manifest, long knownSynced) {
        this.knownSynced = knownSynced;
        this.directory = directory;
        this.manifest = manifest;
        this.lastSequence = manifest.sealedSequence();
        this.end = new JournalPosition(lastSequence, manifest.synced().ringSequence());
        this.provenSynced = manifest.synced().sequence();
    }

    /** Reads the open segments, and throws if anything that had been synced is gone. */
    public static JournalTail of(Path directory, Manifest manifest) throws IOException {
        JournalTail tail = read(directory, manifest, 0);
        if (tail.end.sequence() < tail.provenSynced) {
            tail = read(directory, manifest, tail.provenSynced);
        }
        tail.check();
        return tail;
    }

    private static JournalTail read(Path directory, Manifest manifest, long knownSynced) throws IOException {
        JournalTail tail = new JournalTail(directory, manifest, knownSynced);
        for (Map.Entry<Long, Integer> segment : manifest.lengths().entrySet()) {
            if (segment.getValue() < 0) {
                tail.examine(segment.getKey(), -segment.getValue());
            }
        }
        return tail;
    }

    private void examine(long segment, int fileBytes) throws IOException {
        try (SegmentScanner scanner = new SegmentScanner(directory, segment, manifest.salt())) {
            if (scanner.fileLength() < fileBytes) {
                throw StoreErrors.damaged(MappedJournal.file(directory, segment), "has been cut short");
            }
            do {
                for (Frame frame = next(scanner); frame != null; frame = next(scanner)) {
                    take(segment, frame, scanner);
                }
            } while (skipGap(scanner));
        }
    }

    private @Nullable Frame next(SegmentScanner scanner) throws IOException {
        Frame whole = scanner.next();
        return whole == null && lastSequence < knownSynced ? scanner.nextDamaged() : whole;
    }

    private void take(long segment, Frame frame, SegmentScanner scanner) {
        provenSynced = Math.max(provenSynced, frame.syncedSequence());
        if (firstGap == null && frame.sequence() != lastSequence + 1) {
            firstGap = endOfFrames != null ? endOfFrames : scanner.damageHere();
        }
        if (firstGap != null) {
            return;
        }
        endOfFrames = null;
        lastSequence = frame.sequence();
        readLengths.put(segment, scanner.position());
        if (frame.isLast()) {
            end = frame.position();
            wholeLengths.putAll(readLengths);
            readLengths.clear();
        }
    }

    /** Passes the bytes where no frame starts, and tells whether a frame follows them. */
    private boolean skipGap(SegmentScanner scanner) throws IOException {
        if (endOfFrames == null) {
            endOfFrames = scanner.damageHere();
        }
        boolean clean = scanner.isAtCleanEnd();
        boolean goesOn = scanner.skipToWholeFrame();
        if (firstGap == null && (goesOn || !clean)) {
            firstGap = endOfFrames;
        }
        return goesOn;
    }

    private void check() {
        if (end.sequence() < provenSynced) {
            MessageQueueException damage = firstGap != null ? firstGap : endOfFrames;
            throw damage != null
                    ? damage
                    : StoreErrors.damaged(Manifest.file(directory), "lists no segment for its last frames");
        }
    }

    public boolean isTorn() {
        return firstGap != null || !readLengths.isEmpty();
    }

    public JournalPosition end() {
        return end;
    }

    /** Returns the segments that hold whole batches, and how much of each. */
    public NavigableMap<Long, Integer> wholeLengths() {
        return wholeLengths;
    }
}
