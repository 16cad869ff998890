package io.lanner.spi.transfer;

import io.lanner.api.QueueInfo;
import io.lanner.spi.admin.Admin;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One queue manager's session with another. It greets first. */
public interface PeerSession {
    /** Says who the caller is, and returns who it has reached. */
    CompletableFuture<Identity> greet(Identity caller);

    /**
     * Hands messages over. The answer lists those that were not taken; the recoverable ones of the rest are on disk. A
     * batch that comes again gets the same answer, and changes nothing.
     */
    CompletableFuture<List<TransferBatch.Rejection>> transfer(TransferBatch batch);

    /**
     * Tells the directory of the caller's public queues.
     *
     * @param deleted the paths of those that are gone
     */
    CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted);

    /** Returns what the directory asks of a public queue's machine, and that machine of the directory. */
    Admin admin();

    /** Returns a future that fails when the session is lost. */
    CompletableFuture<Void> watch();

    /** Does not wait. */
    void close();
}
