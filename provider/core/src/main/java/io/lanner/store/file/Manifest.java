package io.lanner.store.file;

import io.lanner.spi.admin.Snapshot;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The list of a store's segments. It tells a missing or shortened file from one that was freed or was being written.
 *
 * <p>It is kept twice and overwritten in place, one copy after the other. One copy is therefore always whole, and
 * freeing a segment needs no free space.
 *
 * <pre>
 * magic:8 version:4 length:4 | generation:8 salt:8 lastSegment:8 sealedSequence:8 syncedSequence:8 syncedNote:8
 *                              (segment:8 length:4)* | crc:4
 * </pre>
 */
public final class Manifest {
    /** A start writes this to both copies before it writes any record, so an older Lanner never meets one that it cannot read. */
    public static final int FORMAT_VERSION = 2;

    private static final long MAGIC = 0x4C414E4E45520A00L; // "LANNER\n\0"
    private static final int PREFIX_BYTES = 16;
    private static final int FIXED_BYTES = 6 * Long.BYTES;
    private static final int SEGMENT_BYTES = Long.BYTES + Integer.BYTES;
    private static final int BLOCK_BYTES = 4096;
    private static final List<String> COPIES = List.of("manifest.0", "manifest.1");

    private final Path directory;
    private final long salt;
    private final NavigableMap<Long, Integer> lengths = new TreeMap<>();
    /** The copy to write next. It is the one that was not read, or whose write was cut short: the other is whole, as one must always be. */
    private int nextCopy;

    private int version = FORMAT_VERSION;
    private long generation;
    private long lastSegment;
    private long sealedSequence;
    private JournalPosition synced = JournalPosition.START;

    private Manifest(Path directory, long salt) {
        this.directory = directory;
        this.salt = salt;
    }

    public static Manifest create(Path directory) {
        return new Manifest(directory, new SecureRandom().nextLong());
    }

    /** Describes a store that has these segments, and was shut down cleanly at this point. */
    public static Snapshot snapshot(
            Path directory, long salt, NavigableMap<Long, Integer> segments, JournalPosition synced) {
        Manifest manifest = new Manifest(directory, salt);
        manifest.lastSegment = segments.lastKey();
        segments.forEach((segment, length) -> manifest.seal(segment, length, synced.sequence(), synced));
        return manifest.snapshot();
    }

    /** Describes the store, all of whose segments must be sealed. */
    public Snapshot snapshot() {
        Map<String, Long> beginnings = new TreeMap<>();
        lengths.forEach((segment, length) -> beginnings.put(
                String.valueOf(MappedJournal.file(directory, segment).getFileName()), (long) length));
        return new Snapshot(beginnings, COPIES.stream().collect(Collectors.toMap(name -> name, name -> encode())));
    }

    /** Only reads, so that it can come before the lock. */
    public static void refuseNewerFormat(Path directory) throws IOException {
        for (ByteBuffer copy : wholeCopies(directory).values()) {
            int version = copy.getInt(Long.BYTES);
            if (version > FORMAT_VERSION) {
                throw StoreErrors.newerFormat(directory, version);
            }
        }
    }

    public static Optional<Manifest> read(Path directory, Consumer<String> remarks) throws IOException {
        Map<String, ByteBuffer> copies = wholeCopies(directory);
        copies.values().removeIf(copy -> !isWellFormed(copy));
        for (String name : COPIES) {
            if (!copies.isEmpty() && !copies.containsKey(name)) {
                remarks.accept(
                        directory.resolve(name) + " is missing or unreadable. A start restores it from its copy.");
            }
        }
        Manifest newest = null;
        for (Map.Entry<String, ByteBuffer> copy : copies.entrySet()) {
            Manifest manifest = decode(directory, copy.getValue());
            manifest.nextCopy = 1 - COPIES.indexOf(copy.getKey());
            if (newest == null || manifest.generation > newest.generation) {
                newest = manifest;
            }
        }
        return Optional.ofNullable(newest);
    }

    public static Path file(Path directory) {
        return directory.resolve(COPIES.get(0));
    }

    /** Returns the random number in this store's checksums, which no message body can imitate. */
    public long salt() {
        return salt;
    }

    /** Returns each sealed segment's length, and then each open one's file size, negated. */
    public NavigableMap<Long, Integer> lengths() {
        return Collections.unmodifiableNavigableMap(lengths);
    }

    /** Returns the highest id that a segment was ever listed under. */
    public long lastSegment() {
        return lastSegment;
    }

    /** Returns the last frame before the open segments. */
    long sealedSequence() {
        return sealedSequence;
    }

    /** Returns a point up to which the log is known to have been synced. */
    public JournalPosition synced() {
        return synced;
    }

    /** Lists a segment as open: one that may be written to. */
    public void add(long segment, int fileBytes) {
        lengths.put(segment, -fileBytes);
        lastSegment = segment;
    }

    /** Fixes a segment's length. Every unit of work that has a frame in it must be complete and synced. */
    public void seal(long segment, int length, long lastSequence, JournalPosition synced) {
        lengths.put(segment, length);
        this.sealedSequence = lastSequence;
        this.synced = synced;
    }

    public void remove(long segment) {
        lengths.remove(segment);
    }

    public void write(Disk disk) throws IOException {
        version = FORMAT_VERSION;
        generation++;
        byte[] bytes = encode();
        for (int written = 0; written < COPIES.size(); written++, nextCopy = 1 - nextCopy) {
            String name = COPIES.get(nextCopy);
            try (RandomAccessFile copy = disk.openOrCreate(directory.resolve(name))) {
                copy.write(bytes);
                disk.sync(directory.resolve(name), copy.getChannel());
            }
        }
    }

    private byte[] encode() {
        int length = PREFIX_BYTES + FIXED_BYTES + lengths.size() * SEGMENT_BYTES;
        int blocks = (length + Integer.BYTES + BLOCK_BYTES - 1) / BLOCK_BYTES;
        ByteBuffer out = ByteBuffer.allocate(blocks * BLOCK_BYTES);
        out.putLong(MAGIC).putInt(version).putInt(length);
        out.putLong(generation).putLong(salt).putLong(lastSegment);
        out.putLong(sealedSequence).putLong(synced.sequence()).putLong(synced.ringSequence());
        lengths.forEach((segment, sealedLength) -> out.putLong(segment).putInt(sealedLength));
        return out.putInt(Checksums.of(out.array(), 0, length)).array();
    }

    private static boolean isWellFormed(ByteBuffer copy) {
        int listBytes = copy.limit() - PREFIX_BYTES - FIXED_BYTES;
        return listBytes >= 0 && listBytes % SEGMENT_BYTES == 0;
    }

    private static Manifest decode(Path directory, ByteBuffer in) {
        in.position(PREFIX_BYTES);
        long generation = in.getLong();
        Manifest manifest = new Manifest(directory, in.getLong());
        manifest.version = in.getInt(Long.BYTES);
        manifest.generation = generation;
        manifest.lastSegment = in.getLong();
        manifest.sealedSequence = in.getLong();
        manifest.synced = new JournalPosition(in.getLong(), in.getLong());
        while (in.hasRemaining()) {
            manifest.lengths.put(in.getLong(), in.getInt());
        }
        return manifest;
    }

    private static Map<String, ByteBuffer> wholeCopies(Path directory) throws IOException {
        Map<String, ByteBuffer> copies = new TreeMap<>();
        for (String name : COPIES) {
            Path file = directory.resolve(name);
            ByteBuffer copy = ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
            if (copy.limit() < PREFIX_BYTES || copy.getLong(0) != MAGIC) {
                continue;
            }
            int length = copy.getInt(PREFIX_BYTES - Integer.BYTES);
            boolean fits = length >= PREFIX_BYTES && length <= copy.limit() - Integer.BYTES;
            if (fits && copy.getInt(length) == Checksums.of(copy.array(), 0, length)) {
                copies.put(name, copy.limit(length));
            }
        }
        return copies;
    }
}
