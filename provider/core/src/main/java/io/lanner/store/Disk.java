package io.lanner.store;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** File operations whose behaviour depends on the operating system. */
final class Disk {
    private static final int PAGE_BYTES = 4096;

    private Disk() {}

    /** Creates a directory that only its owner can enter, and makes its name and its parents' durable. */
    static void createPrivateDirectory(Path directory) throws IOException {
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
            syncDirectory(made);
        }
    }

    /** Makes the directory's entries durable. Windows has no such call; NTFS journals them itself. */
    static void syncDirectory(Path directory) throws IOException {
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    static void truncate(Path file, int bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(bytes);
        }
    }

    static long usableBytes(Path directory) throws IOException {
        return Files.getFileStore(directory).getUsableSpace();
    }

    static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(false);
        }
    }

    /**
     * Creates a file of zeros with ordinary writes. A full disk is then an exception here, where a first touch through
     * a mapping would kill the JVM. Larger writes make Linux cache, and later sync, in units of up to megabytes.
     */
    static void preallocate(Path file, int bytes) throws IOException {
        byte[] page = new byte[PAGE_BYTES];
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            for (int written = 0; written < bytes; written += PAGE_BYTES) {
                out.write(page, 0, Math.min(PAGE_BYTES, bytes - written));
            }
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
