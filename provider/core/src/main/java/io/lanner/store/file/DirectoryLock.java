package io.lanner.store.file;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every other queue manager out of a store. A reader's lock writes nothing, so it works on a read-only file system.
 *
 * <p>A POSIX process loses its lock when it closes any descriptor of the file, as a refused second opener in the same
 * JVM would. So a shared lock on another file comes first: the JVM refuses to hold it twice, across class loaders, and
 * a second opener never gets to the real one.
 */
public final class DirectoryLock implements AutoCloseable {
    private static final String IN_THIS_JVM = "lock.jvm";
    private static final String ACROSS_PROCESSES = "lock";

    private final Path directory;

    /** Both are null for a reader of a store that has no lock files, such as a backup. */
    private final @Nullable FileChannel inThisJvm;

    private final @Nullable FileChannel acrossProcesses;

    private DirectoryLock(Path directory, @Nullable FileChannel inThisJvm, @Nullable FileChannel acrossProcesses) {
        this.directory = directory;
        this.inThisJvm = inThisJvm;
        this.acrossProcesses = acrossProcesses;
    }

    public static DirectoryLock forWriting(Path directory) throws IOException {
        return acquire(directory, false);
    }

    public static DirectoryLock forReading(Path directory) throws IOException {
        return Files.exists(directory.resolve(ACROSS_PROCESSES))
                ? acquire(directory, true)
                : new DirectoryLock(directory, null, null);
    }

    private static DirectoryLock acquire(Path directory, boolean onlyReads) throws IOException {
        Set<StandardOpenOption> options = onlyReads ? Set.of(READ) : Set.of(CREATE, READ, WRITE);
        FileChannel inThisJvm = onlyReads && Files.notExists(directory.resolve(IN_THIS_JVM))
                ? null
                : lock(directory, IN_THIS_JVM, options, true);
        try {
            return new DirectoryLock(directory, inThisJvm, lock(directory, ACROSS_PROCESSES, options, onlyReads));
        } catch (IOException | RuntimeException e) {
            if (inThisJvm != null) {
                inThisJvm.close();
            }
            throw e;
        }
    }

    private static FileChannel lock(Path directory, String name, Set<StandardOpenOption> options, boolean shared)
            throws IOException {
        FileChannel channel = FileChannel.open(directory.resolve(name), options);
        boolean held = false;
        try {
            held = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
            if (!held) {
                throw StoreErrors.locked(directory, "another process");
            }
            return channel;
        } catch (OverlappingFileLockException e) {
            throw StoreErrors.locked(
                    directory,
                    "another copy of Lanner in this JVM (a failed deployment can leave one until the server restarts)");
        } finally {
            if (!held) {
                channel.close();
            }
        }
    }

    /** Throws if there was nothing to lock and a queue manager has started since, as what was read may then be of no one moment. */
    @Override
    public void close() {
        if (acrossProcesses == null && Files.exists(directory.resolve(ACROSS_PROCESSES))) {
            throw StoreErrors.locked(directory, "a queue manager that started while it was being read");
        }
        try (inThisJvm;
                acrossProcesses) {
            // Closing a channel releases its lock.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
