package io.lanner.testing;

import static io.lanner.testing.Patience.await;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Looks at, copies and damages a store's files. */
public final class StoreFiles {
    private StoreFiles() {}

    /** Returns the segments, oldest first. */
    public static List<Path> segments(Path store) throws IOException {
        return list(store).stream()
                .filter(file -> file.toString().endsWith(".journal"))
                .sorted(Comparator.comparingLong(
                        file -> Long.parseLong(file.getFileName().toString().replaceAll("\\D", ""))))
                .toList();
    }

    /** Returns each file's checksum, by name. */
    public static Map<String, Long> fingerprint(Path store) throws IOException {
        Map<String, Long> checksums = new TreeMap<>();
        for (Path file : list(store)) {
            CRC32C crc = new CRC32C();
            // Opening a lock file would release this process's lock on it.
            crc.update(isLock(file) ? new byte[0] : Files.readAllBytes(file));
            checksums.put(file.getFileName().toString(), crc.getValue());
        }
        return checksums;
    }

    /** Copies an open store as a kill of its process would leave it, at a moment when its files stand still. */
    public static Path killedCopy(Path store, Path copy) throws IOException {
        Files.createDirectories(copy);
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .ignoreException(NoSuchFileException.class)
                .until(() -> {
                    for (Path file : list(copy)) {
                        Files.delete(file);
                    }
                    for (Path file : list(store)) {
                        Files.write(
                                copy.resolve(file.getFileName()),
                                isLock(file) ? new byte[0] : Files.readAllBytes(file));
                    }
                    return fingerprint(copy).equals(fingerprint(store));
                });
        return copy;
    }

    public static boolean contains(Path store, String text) throws IOException {
        for (Path segment : segments(store)) {
            if (indexOf(segment, text) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Flips a bit in the first stored copy of a text, and returns the file. */
    public static Path damage(Path store, String text) throws IOException {
        for (Path segment : segments(store)) {
            int index = indexOf(segment, text);
            if (index >= 0) {
                try (RandomAccessFile file = new RandomAccessFile(segment.toFile(), "rw")) {
                    file.seek(index);
                    file.write(text.charAt(0) ^ 1);
                }
                return segment;
            }
        }
        throw new AssertionError("The store does not hold " + text);
    }

    private static int indexOf(Path file, String text) throws IOException {
        return Files.readString(file, StandardCharsets.ISO_8859_1).indexOf(text);
    }

    private static boolean isLock(Path file) {
        return file.getFileName().toString().startsWith("lock");
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    public static void delete(Path store) throws IOException {
        for (Path file : list(store)) {
            Files.delete(file);
        }
    }
}
