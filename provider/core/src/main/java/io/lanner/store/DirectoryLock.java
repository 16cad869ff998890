package io.lanner.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Keeps every other queue manager out of a store.
 *
 * <p>A POSIX process loses its lock when it closes any descriptor of the file, as a refused second opener in the same
 * JVM would. So a shared lock on another file comes first: the JVM refuses to hold it twice, across class loaders, and
 * a second opener never gets to the real one.
 */
final class DirectoryLock implements AutoCloseable {
    private final FileChannel inThisJvm;
    private final FileChannel acrossProcesses;

    private DirectoryLock(FileChannel inThisJvm, FileChannel acrossProcesses) {
        this.inThisJvm = inThisJvm;
        this.acrossProcesses = acrossProcesses;
    }

    static DirectoryLock acquire(Path directory) throws IOException {
        FileChannel inThisJvm = lock(directory, "lock.jvm", true);
        try {
            return new DirectoryLock(inThisJvm, lock(directory, "lock", false));
        } catch (IOException | RuntimeException e) {
            inThisJvm.close();
            throw e;
        }
    }

    private static FileChannel lock(Path directory, String name, boolean shared) throws IOException {
        FileChannel channel = FileChannel.open(
                directory.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        boolean held = false;
        try {
            held = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
            if (!held) {
                throw Faults.locked(directory, "another process");
            }
            return channel;
        } catch (OverlappingFileLockException e) {
            throw Faults.locked(
                    directory,
                    "another copy of Lanner in this JVM (a failed deployment can leave one until the server restarts)");
        } finally {
            if (!held) {
                channel.close();
            }
        }
    }

    @Override
    public void close() {
        try (inThisJvm;
                acrossProcesses) {
            // Closing a channel releases its lock.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
