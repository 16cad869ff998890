package io.lanner.spi.transfer;

import io.lanner.spi.message.Address;
import io.lanner.spi.message.MessageId;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How a repeat of what another machine sends is told from something new. */
public sealed interface Deduplication {
    /** Nothing tells. */
    record None() implements Deduplication {}

    /** A batch is a repeat unless its number is above the last in its stream. It gets the same answer again. */
    record ByBatch(UUID sender, UUID stream, long number) implements Deduplication {}

    /** A message is a repeat if its queue has lately taken one with that id. */
    record ById(Address queue, MessageId id) implements Deduplication {}

    /**
     * A message is taken only as the next of its stream, whose first is 1. Receipts tell the sender how far that has come.
     *
     * @param stream begins with what names its sender, and a backslash
     * @param receiptQueue where the receipts go, which only the first message need say
     */
    record BySequence(
            Address queue,
            String stream,
            long ordinal,
            long previous,
            @Nullable Address receiptQueue) implements Deduplication {}
}
