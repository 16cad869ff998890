package io.lanner.spi.transfer;

import java.util.concurrent.CompletableFuture;

/** Takes SRMP posts: this queue manager for its listener, and another machine for this one. Thread-safe. */
public interface SrmpPort {
    /** Fails if it is not known what became of the post. A durable message that is taken is on disk. */
    CompletableFuture<Post.Answer> post(Post post);
}
