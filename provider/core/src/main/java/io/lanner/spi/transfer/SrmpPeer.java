package io.lanner.spi.transfer;

import java.util.concurrent.CompletableFuture;

/** Another machine that is reached by SRMP. No call blocks. */
public interface SrmpPeer extends SrmpPort, AutoCloseable {
    /** Refuses, with the cause, a message that SRMP cannot carry. */
    void check(Post post);

    /** Completes once there is a connection, and fails if none can be made. */
    CompletableFuture<Void> reach();

    @Override
    void close();
}
