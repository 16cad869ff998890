package io.lanner.net.wire;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.spi.transfer.TransferBatch.Rejection;
import io.lanner.spi.transfer.TransferBatch.Transfer;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** What is done in place of a call whose frame there was no room for. Most simply fail, and so have no effect. */
public final class SkippedCalls {
    private SkippedCalls() {}

    /**
     * Returns the call to make instead.
     *
     * @param beginning the first few thousand bytes of its arguments
     * @param forGood whether it would be skipped again
     */
    @SuppressWarnings("unchecked") // Each branch knows its operation's result.
    public static <R> Operation.Invocation<R> inPlaceOf(
            Operation<R> operation, ByteBuf beginning, MessageQueueException why, boolean forGood) {
        if (operation.code() == Operations.SEND_PIPELINED.code()) {
            Scope.Local work = MessageCodecs.WORK.read(beginning);
            return session -> (CompletableFuture<R>) session.refusePipelined(work, why);
        }
        if (operation.code() == Operations.TRANSFER.code()) {
            return (Operation.Invocation<R>) transfer(beginning, why, forGood);
        }
        return session -> failedFuture(why);
    }

    /**
     * A large message is alone in its batch. That is passed on without it, since only the manager knows whether it is a repeat of
     * one that has arrived, and the manager must remember its answer.
     */
    private static Operation.Invocation<List<Rejection>> transfer(
            ByteBuf beginning, MessageQueueException why, boolean forGood) {
        UUID stream = Codec.GUID.read(beginning);
        long number = beginning.readLong();
        if (beginning.readInt() != 1) {
            return session -> failedFuture(why);
        }
        int index = beginning.readInt();
        // A message that is left out is refused if its size is over the limit, and put off if it has none.
        int size = forGood ? Integer.MAX_VALUE : 0;
        Transfer leftOut = new Transfer(index, "", null, size, Delivery.RECOVERABLE, false, false, false, 0, 0);
        return session -> session.peer()
                .transfer(new TransferBatch(stream, number, List.of(leftOut)))
                .thenApply(rejections -> rejections.stream()
                        .map(rejection -> withReason(rejection, why))
                        .toList());
    }

    private static Rejection withReason(Rejection rejection, MessageQueueException why) {
        MessageClass messageClass = rejection.messageClass();
        return messageClass == null || messageClass == MessageClass.NACK_MESSAGE_TOO_LARGE
                ? new Rejection(rejection.index(), messageClass, String.valueOf(why.getMessage()))
                : rejection;
    }
}
