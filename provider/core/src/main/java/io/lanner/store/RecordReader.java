package io.lanner.store;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.store.file.Frame;
import io.lanner.store.file.Parts;
import io.lanner.store.file.StoreErrors;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads records by position, and checks each against its checksum. It keeps a few files open, each with a block that
 * was read ahead, since a backlog is mostly read in order. Thread-safe.
 */
final class RecordReader implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 16;
    private static final int READ_AHEAD_BYTES = 64 << 10;

    private final RecordIndex index;

    /** Least recently used first. */
    private final Map<Segment, OpenFile> files = new LinkedHashMap<>(MAX_OPEN_FILES, 0.75f, true);

    private boolean closed;

    RecordReader(RecordIndex index) {
        this.index = index;
    }

    /** Returns a value from an offset within its first part on. */
    byte[] read(long key, int offset) {
        byte[] part = readPart(key);
        if (part.length < Parts.FULL_BYTES) {
            return offset == 0 ? part : Arrays.copyOfRange(part, offset, part.length);
        }
        ByteBuffer value = ByteBuffer.allocate(Math.toIntExact(index.bytesOf(key) - offset))
                .put(part, offset, part.length - offset);
        for (long next = key + Parts.STRIDE; value.hasRemaining(); next += Parts.STRIDE) {
            value.put(readPart(next));
        }
        return value.array();
    }

    byte[] readPart(long key) {
        byte[] part = null;
        while (part == null) {
            RecordIndex.Found found = index.findReadable(key);
            if (found == null) {
                checkOpen();
                throw new MessageQueueException(
                        ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED, "Record " + key + " is not in the store.");
            }
            part = readUnlessFreed(key, found);
        }
        return part;
    }

    /** Closes a segment's file, which Windows would not let anyone delete otherwise. */
    synchronized void forget(Segment segment) {
        OpenFile file = files.remove(segment);
        if (file != null) {
            file.close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        files.values().forEach(OpenFile::close);
        files.clear();
    }

    private synchronized byte @Nullable [] readUnlessFreed(long key, RecordIndex.Found found) {
        checkOpen();
        if (index.isFreed(found.segment())) {
            return null;
        }
        try {
            return open(found.segment()).read(key, found);
        } catch (EOFException e) {
            throw StoreErrors.lostData(found.segment().file, found.offset());
        } catch (IOException e) {
            throw StoreErrors.unreadable(found.segment().file, found.offset(), e);
        }
    }

    private synchronized void checkOpen() {
        if (closed) {
            throw StoreErrors.closed();
        }
    }

    private OpenFile open(Segment segment) throws IOException {
        OpenFile file = files.get(segment);
        if (file == null) {
            if (files.size() == MAX_OPEN_FILES) {
                forgetEldest();
            }
            try {
                file = new OpenFile(segment.file);
            } catch (IOException e) {
                if (files.isEmpty()) {
                    throw e;
                }
                // If descriptors are short, this gives it one.
                forgetEldest();
                file = new OpenFile(segment.file);
            }
            files.put(segment, file);
        }
        return file;
    }

    private void forgetEldest() {
        forget(files.keySet().iterator().next());
    }

    /** Uses a {@code RandomAccessFile} because an interrupt does not close it, as it would a channel. */
    private static final class OpenFile {
        private final RandomAccessFile file;
        private final byte[] block = new byte[READ_AHEAD_BYTES];
        private int blockStart;
        private int blockEnd;

        OpenFile(Path path) throws IOException {
            file = new RandomAccessFile(path.toFile(), "r");
        }

        byte[] read(long key, RecordIndex.Found found) throws IOException {
            int start = found.offset() - Frame.PUT_BYTES;
            int end = found.offset() + found.length();
            if (end - start > block.length) {
                // Blocks that had grown to hold such parts would keep megabytes of the heap.
                byte[] put = new byte[end - start];
                file.seek(start);
                file.readFully(put);
                return valueIn(put, 0, key, found);
            }
            if (start < blockStart || end > blockEnd) {
                fill(start, Math.max(end, Math.min(start + READ_AHEAD_BYTES, found.readableBytes())));
            }
            return valueIn(block, start - blockStart, key, found);
        }

        private static byte[] valueIn(byte[] bytes, int put, long key, RecordIndex.Found found) {
            if (!Frame.isWholePut(bytes, put, key, found.length())) {
                throw StoreErrors.damaged(
                        found.segment().file, "fails its checksum at byte " + (found.offset() - Frame.PUT_BYTES));
            }
            return Arrays.copyOfRange(bytes, put + Frame.PUT_BYTES, put + Frame.PUT_BYTES + found.length());
        }

        private void fill(int start, int end) throws IOException {

            blockEnd = 0;
            file.seek(start);
            file.readFully(block, 0, end - start);
            blockStart = start;
            blockEnd = end;
        }

        void close() {
            try {
                file.close();
            } catch (IOException e) {
                // It was only read, so nothing is lost.
            }
        }
    }
}
