package io.lanner.store;

import io.lanner.log.Change;
import io.lanner.store.file.Checksums;
import io.lanner.store.file.Frame;
import io.lanner.store.file.JournalPosition;
import io.lanner.store.file.MappedJournal;
import io.lanner.store.file.Parts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Turns changes into frames, rolls to the next segment as they fill, and keeps the index in step. The committer's. */
final class FrameWriter {
    /** A segment that takes no more frames. */
    record Filled(Segment segment, int length, long lastSequence) {}

    /** Covers a segment's header, and those of a few frames. */
    private static final int SLACK_BYTES = 256;

    private final Path directory;
    private final int segmentBytes;
    private final long salt;
    private final MappedJournal journal;
    private final SegmentPool segmentPool;
    private final RecordIndex index;
    private final ByteBuffer frame = ByteBuffer.allocate(Frame.MAX_BYTES).position(Frame.HEADER_BYTES);
    private final List<Filled> filled = new ArrayList<>();
    private Segment current;
    private long sequence;
    private JournalPosition synced;
    private long batchBytes;
    private long flushedBytes;

    FrameWriter(
            Path directory,
            int segmentBytes,
            long salt,
            JournalPosition synced,
            MappedJournal journal,
            SegmentPool segmentPool,
            RecordIndex index) {
        this.directory = directory;
        this.segmentBytes = segmentBytes;
        this.salt = salt;
        this.journal = journal;
        this.segmentPool = segmentPool;
        this.index = index;
        this.synced = synced;
        this.sequence = synced.sequence();
        this.current = indexCurrentSegment();
    }

    /** Returns how much the current segment can still take. */
    int room() {
        return Math.max(0, journal.room() - frame.position());
    }

    /** Returns at least as much as writing a change now would use up, with what it leaves unused at the ends of segments. */
    long footprint(Change change) {
        Layout layout = new Layout();
        for (Change.Step step : change.steps()) {
            for (long parts = Parts.count(index.bytesOf(step.key())); parts > 0; parts--) {
                layout.add(Frame.DELETE_BYTES);
            }
            for (long left = step.isDelete() ? -1 : step.length(); left >= 0; left -= Parts.FULL_BYTES) {
                layout.add(Frame.PUT_BYTES + Math.min(left, Parts.FULL_BYTES));
            }
        }
        return layout.position;
    }

    /** Returns the same for steps that are copied forward. */
    long footprint(CopyCost cost) {
        long bytes = withHeaders(cost.bytes()) + SLACK_BYTES;
        if (bytes <= room()) {
            return bytes;
        }
        long unused = Math.min(room(), cost.largestStep() + SLACK_BYTES);
        CopyCost rest = new CopyCost(bytes + SLACK_BYTES - (room() - unused), cost.largestStep() + SLACK_BYTES);
        return room() + rest.spreadOver(segmentBytes);
    }

    /** Returns how much this run had written at the last sync. */
    long syncedBytes() {
        return flushedBytes - batchBytes;
    }

    boolean hasUnsynced() {
        return batchBytes() > Frame.HEADER_BYTES || hasFilled();
    }

    /** Tells whether a segment waits for the next sync to be sealed. */
    boolean hasFilled() {
        return !filled.isEmpty();
    }

    /** Returns how much has been written since the last sync. */
    long batchBytes() {
        return batchBytes + frame.position();
    }

    void write(Change change) throws IOException {
        for (Change.Step step : change.steps()) {
            delete(step.key());
            if (!step.isDelete()) {
                put(step);
            }
        }
    }

    /** Writes a live part again, here. One that is not whole gets a checksum that fails. */
    void copyForward(long key, long fromSegment, byte[] part, boolean isWhole) throws IOException {
        // Both in one frame, and the put first: a reader must find the part at every moment.
        makeRoom(Frame.DELETE_BYTES + Frame.PUT_BYTES + part.length);
        putPart(key, part.length, new Pieces(List.of(part)), isWhole);
        cancel(key, fromSegment);
    }

    /** Writes a delete for the put of a key in a segment. */
    void cancel(long key, long subjectSegment) throws IOException {
        makeRoom(Frame.DELETE_BYTES);
        frame.put(Frame.DELETE).putLong(key).putLong(subjectSegment);
        index.delete(key, subjectSegment, current);
    }

    /** Moves on to the next segment. */
    void roll() throws IOException {
        endFrame();
        segmentPool.takeSpare();
        filled.add(current());
        journal.roll();
        current = indexCurrentSegment();
    }

    /** Ends the batch and makes it durable. Returns the segments that it filled. */
    List<Filled> sync(long ringSequence) throws IOException {
        makeRoom(0);
        flush(true, ringSequence);
        journal.sync();
        synced = new JournalPosition(sequence, ringSequence);
        batchBytes = 0;
        List<Filled> result = List.copyOf(filled);
        filled.clear();
        return result;
    }

    JournalPosition synced() {
        return synced;
    }

    /** Describes the current segment as it stands. */
    Filled current() {
        return new Filled(current, journal.position(), sequence);
    }

    private void delete(long key) throws IOException {
        long partKey = key;
        for (RecordIndex.Found part = index.find(partKey); part != null; part = index.find(partKey)) {
            cancel(partKey, part.segment().id);
            if (part.length() < Parts.FULL_BYTES) {
                return;
            }
            partKey += Parts.STRIDE;
        }
    }

    private void put(Change.Step step) throws IOException {
        Pieces value = new Pieces(step.pieces());
        long remaining = step.length();
        for (long part = 0; part < Parts.count(step.length()); part++) {
            int length = (int) Math.min(remaining, Parts.FULL_BYTES);
            putPart(step.key() + part * Parts.STRIDE, length, value, true);
            remaining -= length;
        }
    }

    private void putPart(long key, int length, Pieces value, boolean isWhole) throws IOException {
        makeRoom(Frame.PUT_BYTES + length);
        frame.put(Frame.PUT).putLong(key).putInt(length).putInt(0);
        int start = frame.position();
        value.copyTo(frame, length);
        int checksum = Checksums.of(frame.array(), start, length);
        frame.putInt(start - Integer.BYTES, isWhole ? checksum : ~checksum);
        index.put(key, current, frameOffset() + start, length);
    }

    private void makeRoom(int bytes) throws IOException {
        if (frame.position() + bytes <= Math.min(frame.capacity(), journal.room())) {
            return;
        }
        endFrame();
        if (Frame.HEADER_BYTES + bytes > journal.room()) {
            roll();
        }
    }

    private void endFrame() throws IOException {
        if (frame.position() > Frame.HEADER_BYTES) {
            flush(false, synced.ringSequence());
        }
    }

    private void flush(boolean last, long ringSequence) throws IOException {
        int length = frame.position();
        sequence++;
        frame.putLong(Frame.SEQUENCE, sequence);
        frame.putLong(Frame.SYNCED_SEQUENCE, synced.sequence());
        frame.putLong(Frame.RING_SEQUENCE, ringSequence);
        frame.put(Frame.LAST, (byte) (last ? 1 : 0));
        frame.putInt(0, Frame.checksum(salt, current.id, frameOffset(), frame.array(), 0, length));
        journal.append(sequence, frame.array(), length);
        index.written(current, journal.position());
        batchBytes += length;
        flushedBytes += length;
        frame.position(Frame.HEADER_BYTES);
    }

    private int frameOffset() {
        return journal.position() + MappedJournal.RECORD_HEADER_BYTES;
    }

    private Segment indexCurrentSegment() {
        long id = journal.currentSegment();
        return index.add(id, MappedJournal.file(directory, id), segmentBytes);
    }

    /** Any two frames in a row hold more than one full one, so their headers take far less than this adds. */
    private static long withHeaders(long bytes) {
        return bytes + bytes / 4096 + 1;
    }

    /** Lays steps out as they would be written, and counts from here on through the segments that follow. */
    private final class Layout {
        private long position = SLACK_BYTES;
        private long endOfSegment = room();

        void add(long stepBytes) {
            long bytes = withHeaders(stepBytes);
            if (position + bytes > endOfSegment) {
                position = endOfSegment + SLACK_BYTES;
                endOfSegment += segmentBytes;
            }
            position += bytes;
        }
    }

    /** Reads through a value's pieces as if they were one array. */
    private static final class Pieces {
        private final List<byte[]> pieces;
        private int piece;
        private int offset;

        Pieces(List<byte[]> pieces) {
            this.pieces = pieces;
        }

        void copyTo(ByteBuffer target, int length) {
            for (int left = length; left > 0; ) {
                byte[] source = pieces.get(piece);
                int count = Math.min(left, source.length - offset);
                target.put(source, offset, count);
                left -= count;
                offset += count;
                if (offset == source.length) {
                    piece++;
                    offset = 0;
                }
            }
        }
    }
}
