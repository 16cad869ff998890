package io.lanner.store;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.Change;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Notes that no synced frame includes yet, in a small mapped file. Writing one is a copy into the page cache, which
 * outlives the process. Guarded by the {@link Intake}.
 *
 * <pre>
 * slot: crc:4 isDelete:4 number:8 key:8 value:8
 * </pre>
 */
final class NoteRing implements AutoCloseable {
    static final int CAPACITY = 4096;

    private static final int SLOT_BYTES = 32;
    private static final int FILE_BYTES = CAPACITY * SLOT_BYTES;

    private static final String FILE = "notes";

    private final ByteBuffer slots;
    private final long salt;
    private final ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES);

    /** The last note in a synced frame; the slots up to it are free. */
    private long synced;

    private long taken;
    private long written;

    private NoteRing(ByteBuffer slots, long salt, long synced) {
        this.slots = slots;
        this.salt = salt;
        this.synced = synced;
        this.taken = synced;
        this.written = synced;
    }

    /** Returns what {@link #recover} would, and changes nothing. */
    static Change peek(Path directory, long salt, long synced) throws IOException {
        Path file = directory.resolve(FILE);
        return isUsable(file)
                ? new NoteRing(ByteBuffer.wrap(Files.readAllBytes(file)), salt, synced).recover()
                : new Change();
    }

    static NoteRing open(Path directory, long salt, long synced) throws IOException {
        Path file = directory.resolve(FILE);
        if (!isUsable(file)) {
            Disk.preallocate(file, FILE_BYTES);
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return new NoteRing(channel.map(FileChannel.MapMode.READ_WRITE, 0, FILE_BYTES), salt, synced);
        }
    }

    /**
     * Returns the notes that the last run left, up to the first that is missing. A power failure may have kept some
     * beyond that one, so numbering resumes past all that the ring could hold.
     */
    Change recover() {
        Change change = new Change();
        for (Note note = read(++written); note != null; note = read(++written)) {
            note.addTo(change);
        }
        written += CAPACITY;
        taken = written;
        return change;
    }

    boolean isFull() {
        return written - synced >= CAPACITY;
    }

    int waiting() {
        return (int) (written - taken);
    }

    void add(Note note) {
        written++;
        slot.position(Integer.BYTES);
        slot.putInt(note.isDelete() ? 1 : 0)
                .putLong(written)
                .putLong(note.key())
                .putLong(note.value());
        slot.putInt(0, checksum(written));
        slots.put(offsetOf(written), slot.array());
    }

    /** Returns the notes since the last call. Their slots stay in use until {@link #release}. */
    Change take() {
        Change change = new Change();
        while (taken < written) {
            taken++;
            requireNonNull(read(taken)).addTo(change);
        }
        return change;
    }

    long lastTaken() {
        return taken;
    }

    void release(long lastSynced) {
        synced = lastSynced;
    }

    @Override
    public void close() {
        // A mapping otherwise lasts until a collection, and Windows deletes no mapped file.
        PlatformDependent.freeDirectBuffer(slots);
    }

    private @Nullable Note read(long number) {
        slots.get(offsetOf(number), slot.array());
        slot.clear();
        if (slot.getInt() != checksum(number)) {
            return null;
        }
        boolean isDelete = slot.getInt() != 0;
        return slot.getLong() == number ? new Note(slot.getLong(), slot.getLong(), isDelete) : null;
    }

    private int checksum(long number) {
        return Checksums.placed(salt, number, slot.array(), Integer.BYTES, SLOT_BYTES - Integer.BYTES);
    }

    private static boolean isUsable(Path file) throws IOException {
        return Files.exists(file) && Files.size(file) == FILE_BYTES;
    }

    private static int offsetOf(long number) {
        return (int) (number % CAPACITY) * SLOT_BYTES;
    }
}
