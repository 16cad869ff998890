package io.lanner.spi.transfer;

import io.lanner.api.QueueProperties;
import io.lanner.spi.message.Address;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The inbound half of a transfer protocol whose senders have no login. One that has logins uses {@link PeerSession#transfer}, which
 * leads the same way. The queue manager detects repeats, since what tells one must be stored with the message. Thread-safe.
 */
public interface Inbound {
    /** Which queues such senders may use. */
    interface Access {
        boolean opens(QueueProperties queue);

        /** Returns what a sender is told of any other queue, whether or not that exists. */
        String whyClosed(Address queue);
    }

    /**
     * What became of some messages.
     *
     * @param rejections those that were not taken. The recoverable ones of the rest are on disk.
     * @param inOrder false if none was taken, as an earlier one of their stream is missing
     */
    record Outcome(List<TransferBatch.Rejection> rejections, boolean inOrder) {}

    /** Takes messages in one unit of work. It fails if it is not known what became of them. */
    CompletableFuture<Outcome> accept(List<TransferBatch.Transfer> transfers, Deduplication how);
}
