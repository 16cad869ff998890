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

/**
 * Turns changes into frames, rolls to the next segment as they fill, and keeps the index in step. The committer's.
 *
 * <p>A step is in both the frame and the index, or in neither. After a {@linkplain PassingFailures passing failure} the committer calls
 * {@link #resume}. If it was in {@link #write} or {@link #sync} it must then make that call again, which goes on from where it was.
 */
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
    private final ArrayList<Filled> filled = new ArrayList<>();
    private Segment current;
    private long sequence;
    private JournalPosition synced;
    private long batchBytes;
    private long flushedBytes;

    /** How far the change that is being written has got. */
    private int stepsDone;

    private int partsDeleted;
    private int partsPut;
    private boolean isRolling;
    private boolean isBatchEnded;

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
        for (; stepsDone < change.steps().size(); stepsDone++) {
            Change.Step step = change.steps().get(stepsDone);
            if (partsPut == 0) {
                delete(step.key());
            }
            if (!step.isDelete()) {
                put(step);
            }
            partsDeleted = 0;
            partsPut = 0;
        }
        stepsDone = 0;
    }

    /** Writes a live part again, here. One that is not whole gets a checksum that fails. */
    void copyForward(long key, Segment from, byte[] part, boolean isWhole) throws IOException {
        // Both in one frame, and the put first: a reader must find the part at every moment.
        makeRoom(Frame.DELETE_BYTES + Frame.PUT_BYTES + part.length);
        int start = stagePut(key, List.of(part), 0, part.length, isWhole);
        index.move(key, from, current, frameOffset() + start, part.length);
        frame.position(start + part.length).put(Frame.DELETE).putLong(key).putLong(from.id);
    }

    /** Writes a delete for the put of a key in a segment. */
    void cancel(long key, long subjectSegment) throws IOException {
        makeRoom(Frame.DELETE_BYTES);
        index.delete(key, subjectSegment, current);
        frame.put(Frame.DELETE).putLong(key).putLong(subjectSegment);
    }

    /** Moves on to the next segment. */
    void roll() throws IOException {
        endFrame();
        // The journal syncs too, but only logs some failures.
        journal.sync();
        Filled full = current();
        filled.ensureCapacity(filled.size() + 1);
        segmentPool.takeSpare();
        filled.add(full);
        isRolling = true;
        resume();
    }

    /** Finishes a roll that a failure has cut short. */
    void resume() throws IOException {
        if (isRolling) {
            journal.rollFrom(current.id);
            current = indexCurrentSegment();
            isRolling = false;
        }
    }

    /** Ends the batch and makes it durable. */
    void sync(long ringSequence) throws IOException {
        if (!isBatchEnded) {
            makeRoom(0);
            flush(true, ringSequence);
            isBatchEnded = true;
        }
        journal.sync();
        synced = new JournalPosition(sequence, ringSequence);
        batchBytes = 0;
        isBatchEnded = false;
    }

    /** Seals the segments that the batch which was just synced has filled. */
    void sealFilled() {
        while (hasFilled()) {
            segmentPool.seal(filled.get(0), synced);
            index.seal(filled.remove(0).segment());
        }
    }

    JournalPosition synced() {
        return synced;
    }

    /** Describes the current segment as it stands. */
    Filled current() {
        return new Filled(current, journal.position(), sequence);
    }

    private void delete(long key) throws IOException {
        for (boolean hasMore = true; hasMore; partsDeleted++) {
            long partKey = key + partsDeleted * Parts.STRIDE;
            RecordIndex.Found part = index.find(partKey);
            if (part == null) {
                return;
            }
            cancel(partKey, part.segment().id);
            hasMore = part.length() == Parts.FULL_BYTES;
        }
    }

    private void put(Change.Step step) throws IOException {
        long bytes = step.length();
        for (; partsPut < Parts.count(bytes); partsPut++) {
            long key = step.key() + partsPut * Parts.STRIDE;
            long offset = (long) partsPut * Parts.FULL_BYTES;
            int length = (int) Math.min(bytes - offset, Parts.FULL_BYTES);
            makeRoom(Frame.PUT_BYTES + length);
            int start = stagePut(key, step.pieces(), offset, length, true);
            index.put(key, current, frameOffset() + start, length);
            frame.position(start + length);
        }
    }

    /** Lays out a put of part of a value just past the frame's end, and returns where its value starts. */
    private int stagePut(long key, List<byte[]> pieces, long offset, int length, boolean isWhole) {
        int at = frame.position();
        int start = at + Frame.PUT_BYTES;
        frame.put(Frame.PUT).putLong(key).putInt(length).position(at);
        long skip = offset;
        int copied = 0;
        for (byte[] piece : pieces) {
            int from = (int) Math.min(skip, piece.length);
            int count = Math.min(length - copied, piece.length - from);
            frame.put(start + copied, piece, from, count);
            skip -= from;
            copied += count;
        }
        int checksum = Checksums.of(frame.array(), start, length);
        frame.putInt(start - Integer.BYTES, isWhole ? checksum : ~checksum);
        return start;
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
        frame.putLong(Frame.SEQUENCE, sequence + 1);
        frame.putLong(Frame.SYNCED_SEQUENCE, synced.sequence());
        frame.putLong(Frame.RING_SEQUENCE, ringSequence);
        frame.put(Frame.LAST, (byte) (last ? 1 : 0));
        frame.putInt(0, Frame.checksum(salt, current.id, frameOffset(), frame.array(), 0, length));
        journal.append(sequence + 1, frame.array(), length);
        sequence++;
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
}
