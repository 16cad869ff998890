package io.lanner.store.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment's frames in order, and changes nothing.
 *
 * <p>The journal's own loader is not used. It has no checksum, skips what it cannot parse, takes any bytes that look
 * like a record for one, and deletes a file whose header is damaged.
 */
public final class SegmentScanner implements Closeable {
    private static final byte[] ZEROS = new byte[4096];

    private final Path path;
    private final long segment;
    private final long salt;
    private final RandomAccessFile file;
    private final int fileLength;
    private final byte[] window = new byte[2 * Frame.MAX_BYTES];
    private int windowStart;
    private int windowEnd;
    private int position = MappedJournal.FILE_HEADER_BYTES;

    public SegmentScanner(Path directory, long segment, long salt) throws IOException {
        this.path = MappedJournal.file(directory, segment);
        if (Files.notExists(path)) {
            throw StoreErrors.damaged(path, "is missing");
        }
        this.segment = segment;
        this.salt = salt;
        this.file = new RandomAccessFile(path.toFile(), "r");
        this.fileLength = (int) Math.min(file.length(), RecordLocation.MAX_SEGMENT_BYTES);
    }

    /** Returns where the next record starts. */
    public int position() {
        return position;
    }

    public int fileLength() {
        return fileLength;
    }

    /** Returns the frame here and moves past it, or null if there is no whole one. It lasts until the next call. */
    @Nullable
    public Frame next() throws IOException {
        Frame frame = whole();
        if (frame != null) {
            position += MappedJournal.RECORD_OVERHEAD_BYTES + frame.bytes().limit();
        }
        return frame;
    }

    /** Does as {@link #next} for a damaged frame, if {@link DamagedFrames} can locate the damage. It may be in the record's header. */
    @Nullable
    public Frame nextDamaged() throws IOException {
        int overhead = MappedJournal.RECORD_OVERHEAD_BYTES;
        if (!load(overhead)) {
            return null;
        }
        int stated = MappedJournal.statedLength(window, position - windowStart);
        for (int bit = -1; bit < Integer.SIZE; bit++) {
            int length = bit < 0 ? stated : stated ^ (1 << bit);
            if (length >= Frame.HEADER_BYTES
                    && length <= Frame.MAX_BYTES
                    && load(overhead + length)
                    && ByteBuffer.wrap(window).getInt(position - windowStart + overhead + length - Integer.BYTES)
                            == overhead + length) {
                Frame frame = DamagedFrames.locate(payload(length), salt, segment);
                if (frame != null) {
                    position += overhead + length;
                    return frame;
                }
            }
        }
        return null;
    }

    /** Returns the frame that a record here says it holds, whatever its checksum. */
    @Nullable
    Frame unchecked() throws IOException {
        int overhead = MappedJournal.RECORD_OVERHEAD_BYTES;
        if (!load(overhead)) {
            return null;
        }
        int length = MappedJournal.payloadLength(window, position - windowStart, segment);
        return length >= Frame.HEADER_BYTES && length <= Frame.MAX_BYTES && load(overhead + length)
                ? payload(length)
                : null;
    }

    /** Returns all that a frame here could span, whatever its record says. */
    public Frame remains() throws IOException {
        int header = MappedJournal.RECORD_HEADER_BYTES;
        int length = Math.min(Frame.MAX_BYTES, fileLength - position - header);
        return length > 0 && load(header + length) ? payload(length) : new Frame(ByteBuffer.allocate(0), position);
    }

    /** Moves past a damaged record if its trailer confirms the length of its payload, and tells whether it does. */
    public boolean skipRecord(int start, int payloadBytes) throws IOException {
        int size = MappedJournal.RECORD_OVERHEAD_BYTES + payloadBytes;
        if (start + size > fileLength) {
            return false;
        }
        file.seek(start + size - Integer.BYTES);
        boolean confirmed = file.readInt() == size;
        position = confirmed ? start + size : position;
        return confirmed;
    }

    /** Moves to the next whole frame and returns true, or else to the end. */
    public boolean skipToWholeFrame() throws IOException {
        for (skipZeros(); load(MappedJournal.RECORD_OVERHEAD_BYTES); position++, skipZeros()) {
            if (whole() != null) {
                return true;
            }
        }
        position = fileLength;
        return false;
    }

    public DamageException damageHere() {
        return StoreErrors.lostData(path, position);
    }

    public byte[] bytesAt(int offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(offset);
        file.readFully(bytes);
        return bytes;
    }

    /** Tells whether the writer stopped here: the end mark follows, or nothing but zeros. */
    public boolean isAtCleanEnd() throws IOException {
        if (load(Long.BYTES) && ByteBuffer.wrap(window).getLong(position - windowStart) == MappedJournal.END_MARK) {
            return true;
        }
        int start = position;
        skipZeros();
        boolean blank = position >= fileLength;
        position = start;
        return blank || start + Long.BYTES > fileLength;
    }

    /** No record begins with a zero, and a start goes through whole spare segments of them. */
    private void skipZeros() throws IOException {
        while (load(1) && window[position - windowStart] == 0) {
            int from = position - windowStart;
            int length = Math.min(ZEROS.length, windowEnd - position);
            int zeros = Arrays.mismatch(window, from, from + length, ZEROS, 0, length);
            position += zeros < 0 ? length : zeros;
        }
    }

    private @Nullable Frame whole() throws IOException {
        Frame frame = unchecked();
        return frame != null && frame.storedChecksum() == frame.checksum(salt, segment) && frame.isWellFormed()
                ? frame
                : null;
    }

    private Frame payload(int length) {
        int offset = position + MappedJournal.RECORD_HEADER_BYTES;
        return new Frame(ByteBuffer.wrap(window, offset - windowStart, length).slice(), offset);
    }

    private boolean load(int bytes) throws IOException {
        if (position + bytes > fileLength) {
            return false;
        }
        if (position < windowStart || position + bytes > windowEnd) {
            int end = Math.min(fileLength, position + window.length);
            windowStart = position;
            windowEnd = position;
            file.seek(position);
            file.readFully(window, 0, end - position);
            windowEnd = end;
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
