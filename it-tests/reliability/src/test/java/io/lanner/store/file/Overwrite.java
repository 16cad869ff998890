package io.lanner.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.NullMarked;

/** Replaces a file's content in place. A file system may flush one that is emptied first, which slows fuzzing. */
@NullMarked
final class Overwrite {
    private Overwrite() {}

    static void file(Path path, byte[] content) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.write(content);
            file.setLength(content.length);
        }
    }
}
