package io.lanner.store.file;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A store's directory, and the file operations whose behaviour depends on the operating system. Every sync that the
 * store relies on passes through {@link #force}, so that a simulated disk can tell what a power failure would keep.
 */
public class Disk {
    /** The system call that makes one file durable. */
    protected interface Force {
        void run() throws IOException;
    }

    /** A call that neither writes nor syncs, such as the opening of a file. */
    public interface Access<T> {
        T get() throws IOException;
    }

    private static final int PAGE_BYTES = 4096;
    private static final String SCRATCH = "scratch";

    /** The types of file system on which overwriting a file takes new space. */
    private static final Set<String> COPY_ON_WRITE = Set.of("apfs", "bcachefs", "btrfs", "nilfs2", "zfs");

    private final Path directory;

    /** Kept, since finding it reads the table of mounts. */
    private volatile @Nullable FileStore fileStore;

    public Disk(Path directory) {
        this.directory = directory;
    }

    public final Path directory() {
        return directory;
    }

    /** Creates a directory that only its owner can enter, and makes its name and its parents' durable. */
    public final void createPrivateDirectory() throws IOException {
        if (Files.isDirectory(directory)) {
            return;
        }
        Path existing = directory.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        Files.createDirectories(directory);
        if (isPosix(directory)) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
        for (Path made = directory.toAbsolutePath(); !made.equals(existing); ) {
            made = requireNonNull(made.getParent());
            forceEntries(made);
        }
    }

    /** Each such call on the way to a write passes through here, so that its failure is not taken for a failed write. */
    public <T> T access(Access<T> access) throws FileUnavailableException {
        try {
            return access.get();
        } catch (IOException e) {
            throw new FileUnavailableException(e);
        }
    }

    /** Makes a file durable, or the directory's entries. */
    protected void force(Path path, Force force) throws IOException {
        force.run();
    }

    public final void syncDirectory() throws IOException {
        force(directory, () -> forceEntries(directory));
    }

    /** Windows has no such call; NTFS journals a directory's entries itself. */
    private void forceEntries(Path directory) throws IOException {
        if (isPosix(directory)) {
            try (FileChannel channel = access(() -> FileChannel.open(directory, StandardOpenOption.READ))) {
                channel.force(true);
            }
        }
    }

    public final void truncate(Path file, long bytes) throws IOException {
        try (FileChannel channel = openForWriting(file)) {
            channel.truncate(bytes);
        }
    }

    public long usableBytes() throws IOException {
        return access(() -> fileStore().getUsableSpace());
    }

    /** Returns how long a change that cannot be refused waits for room, before the store stops. */
    public Duration timeoutForRoom() {
        return Duration.ofSeconds(30);
    }

    public boolean copiesOnWrite() throws IOException {
        return COPY_ON_WRITE.contains(fileStore().type());
    }

    /** Returns how much of this can be written now, by trying. */
    public long writableBytes(long bytes) throws IOException {
        long written;
        try {
            written = appendRandomBytes(directory.resolve(SCRATCH), bytes);
        } catch (FileUnavailableException noRoomForAFile) {
            return 0;
        }
        deleteScratch();
        return written;
    }

    public final void deleteScratch() throws IOException {
        access(() -> Files.deleteIfExists(directory.resolve(SCRATCH)));
    }

    /** Appends random bytes, since zeros take no space where files are compressed. Returns how many had room. */
    public final long appendRandomBytes(Path file, long bytes) throws FileUnavailableException {
        SplittableRandom random = new SplittableRandom();
        byte[] block = new byte[16 * PAGE_BYTES];
        long written = 0;
        OutputStream out = access(() -> new FileOutputStream(file.toFile(), true));
        try (out) {
            for (; written < bytes; written += block.length) {
                random.nextBytes(block);
                out.write(block);
            }
            return written;
        } catch (IOException noRoom) {
            return written;
        }
    }

    /**
     * Tells whether syncing a mapping reaches the medium. That is msync, which on macOS leaves the data in the drive's cache. There only
     * F_FULLFSYNC empties it, and the JDK asks for that in {@link FileChannel#force} alone.
     */
    protected boolean syncsMappingsFully() {
        return !System.getProperty("os.name").startsWith("Mac");
    }

    public final void sync(Path file) throws IOException {
        try (FileChannel channel = openForWriting(file)) {
            sync(file, channel);
        }
    }

    public void sync(Path file, FileChannel channel) throws IOException {
        force(file, () -> channel.force(false));
    }

    /**
     * Creates a file of zeros with ordinary writes. A full disk is then an exception here, where a first touch through
     * a mapping would kill the JVM. Larger writes make Linux cache, and later sync, in units of up to megabytes. Where
     * zeros would reserve nothing, the file only gets its length.
     */
    final void preallocate(Path file, int bytes) throws IOException {
        if (copiesOnWrite()) {
            try (RandomAccessFile sparse = openOrCreate(file)) {
                sparse.setLength(bytes);
            }
            return;
        }
        byte[] page = new byte[PAGE_BYTES];
        try (OutputStream out = access(() -> new FileOutputStream(file.toFile()))) {
            for (int written = 0; written < bytes; written += PAGE_BYTES) {
                out.write(page, 0, Math.min(PAGE_BYTES, bytes - written));
            }
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    final FileChannel openForWriting(Path file) throws FileUnavailableException {
        return access(() -> FileChannel.open(file, StandardOpenOption.WRITE));
    }

    final RandomAccessFile openOrCreate(Path file) throws FileUnavailableException {
        return access(() -> new RandomAccessFile(file.toFile(), "rw"));
    }

    private FileStore fileStore() throws IOException {
        FileStore found = fileStore;
        if (found == null) {
            found = Files.getFileStore(directory);
            fileStore = found;
        }
        return found;
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
