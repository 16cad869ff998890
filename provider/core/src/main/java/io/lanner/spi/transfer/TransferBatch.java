package io.lanner.spi.transfer;

import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.spi.message.Envelope;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Messages that cross a link together. A link has one unanswered batch at a time.
 *
 * @param stream random, and new for each link at each start
 * @param number rises within its stream
 */
public record TransferBatch(UUID stream, long number, List<Transfer> transfers) {
    public static final int MAX_TRANSFERS = 4096;

    /** The most that its messages have together, unless it has only one. */
    public static final int MAX_BYTES = 1 << 20;

    /** Returns it with each message {@link Envelope#shifted}. */
    public TransferBatch shifted(long byMs) {
        return new TransferBatch(
                stream,
                number,
                transfers.stream().map(transfer -> transfer.shifted(byMs)).toList());
    }

    /**
     * One message.
     *
     * @param index what an answer calls it
     * @param destination the queue's name, as the next hop understands it
     * @param message null if it is over the next hop's limit, or if either end cannot read it
     * @param size its bytes, even if it is left out, or 0 if its sender cannot read it
     * @param hops how many links it has crossed before this one
     */
    public record Transfer(
            int index,
            String destination,
            @Nullable Envelope message,
            int size,
            Delivery delivery,
            boolean transactional,
            boolean firstInTransaction,
            boolean lastInTransaction,
            int hops,
            int basePriority) {
        private Transfer shifted(long byMs) {
            return new Transfer(
                    index,
                    destination,
                    message == null ? null : message.shifted(byMs),
                    size,
                    delivery,
                    transactional,
                    firstInTransaction,
                    lastInTransaction,
                    hops,
                    basePriority);
        }
    }

    /**
     * Why a transfer was not taken.
     *
     * @param messageClass its negative acknowledgment's, or null if it is to be sent again later
     */
    public record Rejection(int index, @Nullable MessageClass messageClass, String reason) {}
}
