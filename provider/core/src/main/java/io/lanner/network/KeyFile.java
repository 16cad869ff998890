package io.lanner.network;

import java.nio.file.Path;

/**
 * A key store or a trust store.
 *
 * @param password empty for none
 */
public record KeyFile(Path path, String password) {
    @Override
    public String toString() {
        return path.toString();
    }
}
