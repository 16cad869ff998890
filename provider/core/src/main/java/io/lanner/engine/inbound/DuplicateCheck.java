package io.lanner.engine.inbound;

import io.lanner.log.Change;
import io.lanner.spi.transfer.TransferBatch;
import java.util.List;
import java.util.Optional;

/** What a queue manager knows of some messages that have just come, and how it will know them if they come again. */
interface DuplicateCheck {
    /** Returns the answer to give, if they are a repeat. */
    default Optional<List<TransferBatch.Rejection>> repeatedAnswer() {
        return Optional.empty();
    }

    /** Tells whether they may be taken now, as nothing before them is missing. */
    default boolean isInOrder() {
        return true;
    }

    /** Tells whether a repeat must get the same rejections. If not, what is rejected leaves no trace. */
    default boolean remembersRejections() {
        return false;
    }

    /** Adds to a message what its sender needs in a later receipt. */
    default TransferBatch.Transfer stamp(TransferBatch.Transfer transfer) {
        return transfer;
    }

    /** Adds what tells a repeat to the change that stores them, or that would if they were recoverable. It returns what notes that in memory. */
    default Runnable remember(Change change, boolean areStored, List<TransferBatch.Rejection> rejections) {
        return () -> {};
    }

    static DuplicateCheck repeat(List<TransferBatch.Rejection> answer) {
        return new DuplicateCheck() {
            @Override
            public Optional<List<TransferBatch.Rejection>> repeatedAnswer() {
                return Optional.of(answer);
            }
        };
    }
}
