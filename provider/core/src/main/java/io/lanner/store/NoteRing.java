package io.lanner.store;

import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Notes that no synced frame includes yet, in a small file. Writing one is a copy into the page cache, which outlives the
 * process. Only a start reads them back. Guarded by the {@link Intake}.
 */
final class NoteRing implements AutoCloseable {
    private final NoteSlots slots;
    private final RandomAccessFile file;

    /** Null where an overwrite can find the disk full, which only an ordinary write reports safely. */
    private final @Nullable ByteBuffer mapping;

    /** The last note in a synced frame; the slots up to it are free. */
    private long synced;

    private long written;

    NoteRing(Disk disk, long salt, long synced, long written) throws IOException {
        this.slots = new NoteSlots(salt);
        this.synced = synced;
        this.written = written;
        Path path = disk.directory.resolve(NoteSlots.FILE);
        if (!Files.exists(path) || Files.size(path) != NoteSlots.FILE_BYTES) {
            disk.preallocate(path, NoteSlots.FILE_BYTES);
        }
        boolean mapped = !disk.copiesOnWrite();
        file = new RandomAccessFile(path.toFile(), "rw");
        try {
            mapping = mapped ? file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, NoteSlots.FILE_BYTES) : null;
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Tells whether the ring took the note. */
    boolean add(Note note) {
        if (written - synced >= NoteSlots.COUNT) {
            return false;
        }
        byte[] slot = slots.encode(written + 1, note);
        int offset = NoteSlots.offsetOf(written + 1);
        if (mapping != null) {
            mapping.put(offset, slot);
        } else {
            try {
                file.seek(offset);
                file.write(slot);
            } catch (IOException noRoom) {
                return false;
            }
        }
        written++;
        return true;
    }

    long lastWritten() {
        return written;
    }

    void release(long lastSynced) {
        synced = lastSynced;
    }

    @Override
    public void close() {
        if (mapping != null) {
            // A mapping otherwise lasts until a collection, and Windows deletes no mapped file.
            PlatformDependent.freeDirectBuffer(mapping);
        }
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
