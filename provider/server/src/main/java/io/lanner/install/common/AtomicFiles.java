package io.lanner.install.common;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Replaces a file so that a crash leaves either its old content or its new. */
public final class AtomicFiles {
    /** Who may use the new file. */
    public enum Permissions {
        /** It has the owner and the permissions of the old one, if there is one. */
        KEPT,
        /** It has those of any new file. */
        DEFAULT,
        OWNER_ONLY
    }

    private AtomicFiles() {}

    /** Creates the file and its directory if they are missing. */
    public static void replace(Path file, byte[] content, Permissions permissions) throws IOException {
        Path directory = requireNonNull(file.getParent());
        // Some JDKs refuse to create a directory whose name is already a link to one.
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        Path staged = switch (permissions) {
            // The name is fixed, so that the next run replaces a copy that a killed one has left.
            case KEPT -> file.resolveSibling(file.getFileName() + ".lanner-new");
            // The name is unique, since servers can share such a file.
            case DEFAULT -> directory.resolve("lanner" + UUID.randomUUID() + ".tmp");
            // A temporary file is its owner's alone.
            case OWNER_ONLY -> Files.createTempFile(directory, "lanner", ".tmp");
        };
        try {
            if (permissions == Permissions.KEPT) {
                Files.deleteIfExists(staged);
                if (Files.exists(file)) {
                    Files.copy(file, staged, COPY_ATTRIBUTES);
                }
            }
            Files.write(staged, content, CREATE, TRUNCATE_EXISTING, SYNC);
            Files.move(staged, file, ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(staged);
        }
    }
}
