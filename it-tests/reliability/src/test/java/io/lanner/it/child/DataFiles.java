package io.lanner.it.child;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The files in a data directory that no process has open. */
public final class DataFiles {
    private DataFiles() {}

    public static List<Path> all(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    public static List<Path> segments(Path directory) throws IOException {
        return all(directory).stream()
                .filter(file -> file.toString().endsWith(".journal"))
                .toList();
    }

    public static long bytes(Path directory) throws IOException {
        return all(directory).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    public static void delete(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
