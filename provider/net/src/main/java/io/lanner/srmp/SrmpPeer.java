package io.lanner.srmp;

import io.lanner.srmp.format.Post;
import java.util.concurrent.CompletableFuture;

/** Another machine that is reached by SRMP. Thread-safe, and no call blocks. */
interface SrmpPeer extends AutoCloseable {
    /** Completes once there is a connection, and fails if none can be made. */
    CompletableFuture<Void> reach();

    /** Fails if it is not known what became of the post. */
    CompletableFuture<Post.Answer> post(Post post);

    @Override
    void close();
}
