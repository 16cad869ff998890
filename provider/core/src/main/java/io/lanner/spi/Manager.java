package io.lanner.spi;

import org.jspecify.annotations.Nullable;

/** A hold on a queue manager. An embedded one runs until its last hold is closed. */
public interface Manager extends AutoCloseable {
    /**
     * Opens a port. A remote one is returned at once, whether or not its manager can be reached: see {@link Port#ready}.
     *
     * @param credentials null for none, which only an embedded manager admits
     * @throws DeniedException if an embedded manager has users, and these are not one's
     */
    Port connect(@Nullable Credentials credentials);

    @Override
    void close();
}
