package io.lanner.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives disk space back. Most segments empty by themselves as their queue drains. One that a few old records hold is
 * copied forward, a slice with each batch, so that no sender waits for a whole segment. The committer's.
 */
final class Reclaimer {
    private static final int MIN_SLICE_BYTES = 256 << 10;
    private static final int WASTED_SEGMENTS_ALLOWED = 2;

    private final Path directory;
    private final int segmentBytes;
    private final long salt;
    private final RecordIndex index;
    private final FrameWriter writer;
    private final Housekeeper housekeeper;
    private @Nullable Copy copy;

    Reclaimer(
            Path directory,
            int segmentBytes,
            long salt,
            RecordIndex index,
            FrameWriter writer,
            Housekeeper housekeeper) {
        this.directory = directory;
        this.segmentBytes = segmentBytes;
        this.salt = salt;
        this.index = index;
        this.writer = writer;
        this.housekeeper = housekeeper;
    }

    boolean hasWork() {
        return copy != null;
    }

    /** Adds a slice to the batch. It reads more than the batch wrote, and so keeps up with any load. */
    void copySome() throws IOException {
        if (copy != null) {
            copy.advance(Math.max(MIN_SLICE_BYTES, 4 * writer.batchBytes()));
        }
    }

    /** Frees what the batch that was just synced has made unneeded, and chooses what to copy next. */
    void freeUnneeded() throws IOException {
        if (copy != null && copy.isDone()) {
            free(copy.source);
        }
        for (Segment segment = index.anyUnneeded(); segment != null; segment = index.anyUnneeded()) {
            free(segment);
        }
        if (copy == null) {
            Segment source = housekeeper.isShortOfSpace()
                    ? index.oldestSparse()
                    : index.worthCopying((long) WASTED_SEGMENTS_ALLOWED * segmentBytes);
            copy = source == null ? null : new Copy(source);
        }
    }

    void close() {
        if (copy != null) {
            try {
                copy.scanner.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            copy = null;
        }
    }

    private void free(Segment segment) {
        if (copy != null && copy.source.id == segment.id) {
            close();
        }
        index.free(segment);
        housekeeper.delete(segment);
    }

    /** The copying of one segment's live parts, and of its deletes whose subjects are still on disk. */
    private final class Copy {
        private final Segment source;
        private final int length;
        private final SegmentScanner scanner;

        Copy(Segment source) throws IOException {
            this.source = source;
            this.length = index.writtenBytes(source);
            this.scanner = new SegmentScanner(directory, source.id, salt);
        }

        boolean isDone() {
            return scanner.position() >= length;
        }

        void advance(long bytes) throws IOException {
            long until = scanner.position() + bytes;
            while (!isDone() && scanner.position() < until) {
                copyNeeded(scanner.nextSealed());
            }
        }

        private void copyNeeded(Frame frame) throws IOException {
            frame.accept(new Frame.Visitor() {
                @Override
                public void put(long key, int valueOffset, int valueLength) throws IOException {
                    RecordIndex.Found live = index.find(key);
                    if (live != null && live.segment().id == source.id && live.offset() == valueOffset) {
                        writer.copyForward(key, source.id, frame.value(valueOffset, valueLength));
                    }
                }

                @Override
                public void delete(long key, long subjectSegment) throws IOException {
                    if (subjectSegment != source.id && index.exists(subjectSegment)) {
                        writer.cancel(key, subjectSegment);
                    }
                }
            });
        }
    }
}
