package io.lanner.spi;

import io.lanner.api.QueueInfo;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What one queue manager asks of another, besides what any client can. It greets first. */
public interface PeerPort {
    /** Says who the caller is, and returns who it has reached. */
    CompletableFuture<Identity> greet(Identity caller);

    /**
     * Hands messages over. The answer lists those that were not taken; the recoverable ones of the rest are on disk. A
     * shipment that comes again gets the same answer, and changes nothing.
     */
    CompletableFuture<List<Shipment.Rejection>> transfer(Shipment shipment);

    /**
     * Tells the directory of the caller's public queues.
     *
     * @param deleted the paths of those that are gone
     */
    CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted);
}
