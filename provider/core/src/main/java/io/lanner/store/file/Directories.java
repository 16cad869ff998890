package io.lanner.store.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Changes to directories that a power failure does not undo. */
public final class Directories {
    private Directories() {}

    /** Creates one that only its owner can enter, unless it exists. */
    public static void createPrivate(Path directory) throws IOException {
        new Disk(directory).createPrivateDirectory();
    }

    /** Deletes one with all that is in it, or a file, if it exists. */
    public static void delete(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> contents = Files.walk(directory)) {
            for (Path path : contents.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
        syncParent(directory);
    }

    public static void move(Path directory, Path target) throws IOException {
        Files.move(directory, target);
        syncParent(target);
    }

    /** Makes the names in one durable. */
    public static void sync(Path directory) throws IOException {
        new Disk(directory).syncDirectory();
    }

    private static void syncParent(Path path) throws IOException {
        sync(requireNonNull(path.toAbsolutePath().getParent()));
    }
}
