package io.lanner.spi.transfer;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Envelope;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Messages that cross a link together. A bridge has one unanswered batch at a time.
 *
 * @param stream random, and new for each bridge at each start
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
                transfers.stream()
                        .map(transfer -> transfer.message() == null
                                ? transfer
                                : transfer.with(transfer.message().shifted(byMs)))
                        .toList());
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
        /** Returns the same transfer of another form of its message. */
        public Transfer with(Envelope other) {
            return new Transfer(
                    index,
                    destination,
                    other,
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
     * Why a message was not taken.
     *
     * @param messageClass its negative acknowledgment's, or null if it is to be sent again later
     */
    public record Rejection(int index, @Nullable MessageClass messageClass, String reason) {
        /** Turns a refusal by {@link PeerTransport#check} into an answer about a message that has been sent already. */
        public static Rejection unfit(int index, MessageQueueException why) {
            boolean tooLarge = why.errorCode() == ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE;
            return new Rejection(
                    index,
                    tooLarge ? MessageClass.NACK_MESSAGE_TOO_LARGE : MessageClass.NACK_BAD_DST_Q,
                    String.valueOf(why.getMessage()));
        }
    }
}
