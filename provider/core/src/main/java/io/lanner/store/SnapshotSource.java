package io.lanner.store;

import io.lanner.store.file.StoreErrors;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the files of a store that is being copied are read. */
public interface SnapshotSource {
    /** The most that one read asks for. */
    int MAX_BYTES = 1 << 20;

    /** Returns exactly this much of a file that a snapshot names. */
    byte[] read(String file, long offset, int length) throws IOException;

    /** Returns the store in a directory. */
    static SnapshotSource in(Path directory) {
        return (file, offset, length) -> {
            try (DataInputStream in = new DataInputStream(Files.newInputStream(directory.resolve(file)))) {
                byte[] bytes = new byte[length];
                in.skipNBytes(offset);
                in.readFully(bytes);
                return bytes;
            } catch (EOFException e) {
                throw StoreErrors.damaged(directory.resolve(file), "has been cut short");
            }
        };
    }
}
