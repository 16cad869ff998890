package io.lanner.store.file;

import io.lanner.api.MessageQueueException;
import io.lanner.it.fuzz.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.NullMarked;

/**
 * Scans a segment as recovery does, and reads each step of its frames. The input is the segment's records. If its first
 * byte is odd they are given the right checksums, which a fuzzer would never find.
 */
@NullMarked
public final class FrameTarget implements Target {
    private static final long SEGMENT = 1;
    private static final long SALT = 7;
    private static final byte EVENT_RECORD = 10;

    private final Path directory;

    public FrameTarget(Path directory) {
        this.directory = directory;
    }

    @Override
    public List<byte[]> seeds() {
        int length = Frame.HEADER_BYTES + Frame.PUT_BYTES + Long.BYTES + Frame.DELETE_BYTES;
        int recordBytes = MappedJournal.RECORD_OVERHEAD_BYTES + length;
        ByteBuffer seed = ByteBuffer.allocate(1 + 2 * recordBytes).put((byte) 1);
        for (long sequence = 1; sequence <= 2; sequence++) {
            seed.put(EVENT_RECORD).putInt((int) SEGMENT).put((byte) 0);
            seed.putLong(sequence).putInt(length).put((byte) 'F');
            seed.putInt(0).putLong(sequence).putLong(0).putLong(0).put((byte) 1);
            seed.put(Frame.PUT).putLong(sequence).putInt(Long.BYTES).putInt(0).putLong(42);
            seed.put(Frame.DELETE).putLong(sequence - 1).putLong(SEGMENT);
            seed.putInt(recordBytes);
        }
        return List.of(seed.array());
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        if (input.length == 0) {
            return false;
        }
        byte[] segment = new byte[MappedJournal.FILE_HEADER_BYTES + input.length - 1];
        System.arraycopy(input, 1, segment, MappedJournal.FILE_HEADER_BYTES, input.length - 1);
        if (input[0] % 2 != 0) {
            addChecksums(segment);
        }
        Overwrite.file(MappedJournal.file(directory, SEGMENT), segment);
        try (SegmentScanner scanner = new SegmentScanner(directory, SEGMENT, SALT)) {
            return scan(scanner);
        } catch (MessageQueueException refusal) {
            return false;
        }
    }

    private static boolean scan(SegmentScanner scanner) throws IOException {
        boolean whole = true;
        while (true) {
            Frame frame = scanner.next();
            if (frame != null) {
                read(frame);
            } else if (scanner.isAtCleanEnd()) {
                return whole && scanner.position() > MappedJournal.FILE_HEADER_BYTES;
            } else {
                whole = false;
                Frame located = scanner.nextDamaged();
                if (located != null) {
                    read(located);
                } else {
                    scanner.skipToWholeFrame();
                }
            }
        }
    }

    private static void read(Frame frame) throws IOException {
        frame.accept(new Frame.Visitor() {
            @Override
            public void put(long key, int valueOffset, int length) {
                frame.value(valueOffset, length);
            }

            @Override
            public void delete(long key, long subjectSegment) {
                // A delete refers to no bytes of the frame.
            }
        });
    }

    private static void addChecksums(byte[] segment) {
        int start = MappedJournal.FILE_HEADER_BYTES;
        while (start + MappedJournal.RECORD_OVERHEAD_BYTES <= segment.length) {
            int length = MappedJournal.payloadLength(segment, start, SEGMENT);
            int offset = start + MappedJournal.RECORD_HEADER_BYTES;
            if (length < Integer.BYTES || length > segment.length - offset) {
                return;
            }
            ByteBuffer.wrap(segment).putInt(offset, Frame.checksum(SALT, SEGMENT, offset, segment, offset, length));
            start += MappedJournal.RECORD_OVERHEAD_BYTES + length;
        }
    }
}
