package io.lanner.store.file;

import io.lanner.log.Change;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The format of the file that the {@link UnsyncedRing} writes, and the reading of what a run left in it.
 *
 * <pre>
 * slot: crc:4 kind:4 number:8 key:8 value:8
 * </pre>
 */
public final class RingFormat {
    /** The unsynced writes that no frame includes, and the number of the last. */
    public record Recovered(Change change, long ringSequence) {
        public Set<Long> keys() {
            return change.steps().stream().map(Change.Step::key).collect(Collectors.toSet());
        }
    }

    public static final String FILE = "notes";
    public static final int COUNT = 4096;
    static final int SLOT_BYTES = 32;
    public static final int FILE_BYTES = COUNT * SLOT_BYTES;

    private static final int KIND = 4;
    private static final int NUMBER = 8;
    private static final int KEY = 16;
    private static final int VALUE = 24;

    private final long salt;
    private final ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES);

    public RingFormat(long salt) {
        this.salt = salt;
    }

    public static int offsetOf(long number) {
        return (int) (number % COUNT) * SLOT_BYTES;
    }

    /** Returns a write's slot, which lasts until the next call. */
    byte[] encode(long number, UnsyncedWrite write) {
        slot.putInt(KIND, write.kind().code).putLong(NUMBER, number);
        slot.putLong(KEY, write.key()).putLong(VALUE, write.value());
        return slot.putInt(0, checksum()).array();
    }

    /** Returns the unsynced writes after the given one. Each has its own checksum, so one that is missing costs no other. */
    public Recovered read(Path directory, long synced, Consumer<String> remarks) throws IOException {
        Path file = directory.resolve(FILE);
        byte[] bytes = Arrays.copyOf(Files.exists(file) ? Files.readAllBytes(file) : new byte[0], FILE_BYTES);
        NavigableMap<Long, UnsyncedWrite> unsynced = new TreeMap<>();
        int restored = 0;
        for (int offset = 0; offset < FILE_BYTES; offset += SLOT_BYTES) {
            slot.put(0, bytes, offset, SLOT_BYTES);
            boolean isWhole = isWholeAt(offset);
            if ((isWhole || restoreBit(offset)) && slot.getLong(NUMBER) > synced) {
                restored += isWhole ? 0 : 1;
                for (UnsyncedWrite.Kind kind : UnsyncedWrite.Kind.values()) {
                    if (kind.code == slot.getInt(KIND)) {
                        unsynced.put(
                                slot.getLong(NUMBER), new UnsyncedWrite(kind, slot.getLong(KEY), slot.getLong(VALUE)));
                    }
                }
            }
        }
        if (restored > 0) {
            remarks.accept(file + " is damaged: a bit has flipped in " + restored
                    + " of its notes. Their checksums restore them, and nothing is lost.");
        }

        Change change = new Change();
        long last = synced;
        long missing = 0;
        for (Map.Entry<Long, UnsyncedWrite> write : unsynced.entrySet()) {
            missing += write.getKey() - last - 1;
            last = write.getKey();
            if (missing == 0 || write.getValue().kind() != UnsyncedWrite.Kind.DEPENDENT_DELETE) {
                write.getValue().addTo(change);
            }
        }
        if (missing > 0) {
            remarks.accept(file + " has a gap, from a power failure or from damage: " + missing + " of its last "
                    + (last - synced) + " notes are missing. The others count. Up to that many messages"
                    + " that were acknowledged automatically come again, perhaps not marked as redelivered.");
        }
        return new Recovered(change, last);
    }

    /** Flips the one bit that makes the slot whole, if there is one. */
    private boolean restoreBit(int offset) {
        if (slot.getInt(0) == 0 && slot.getLong(NUMBER) == 0) {
            return false;
        }
        for (int bit = 0; bit < SLOT_BYTES * Byte.SIZE; bit++) {
            byte mask = (byte) (1 << (bit % Byte.SIZE));
            slot.array()[bit / Byte.SIZE] ^= mask;
            if (isWholeAt(offset)) {
                return true;
            }
            slot.array()[bit / Byte.SIZE] ^= mask;
        }
        return false;
    }

    private boolean isWholeAt(int offset) {
        return offsetOf(slot.getLong(NUMBER)) == offset && slot.getInt(0) == checksum();
    }

    private int checksum() {
        return Checksums.placed(salt, slot.getLong(NUMBER), slot.array(), KIND, SLOT_BYTES - KIND);
    }
}
