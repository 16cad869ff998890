package io.lanner.srmp;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.EngineExecutor;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.OutboundBatch;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.spi.transfer.TransportContext;
import io.lanner.srmp.format.Post;
import io.lanner.srmp.format.PostContent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Turns a batch for one destination into posts. Its transactional messages make a stream of their own, whose id and
 * numbers follow from the stored batch, so they are the same after a restart.
 */
final class SrmpBatch {
    private static final FormatName ORDER_QUEUE = FormatName.parse("order_queue$");

    /** A message, and its number in the stream or 0. */
    record Item(int index, Post post, long ordinal) {}

    /**
     * What a batch turns out to hold.
     *
     * @param unfit those that were sent while this peer was another Lanner, and that SRMP cannot carry
     */
    record Contents(List<Item> items, List<TransferBatch.Rejection> unfit, long lastOrdinal) {}

    private final SrmpTransport transport;
    private final OutboundBatch batch;
    private final EngineExecutor executor;
    private final Address destination;
    private final FormatName to;
    private final String stream;
    private final boolean streams;

    /** What is sent in this run is checked as it enters its queue, and a check costs a whole encoding. */
    private final boolean needsCheck;

    SrmpBatch(SrmpTransport transport, OutboundBatch batch, TransportContext context) {
        this.transport = transport;
        this.batch = batch;
        this.executor = context.executor();
        this.destination = batch.destination();
        this.needsCheck = batch.needsCheck();
        this.to = transport.urlOf(destination);
        this.streams = transport.streamsTo(destination) && batch.hasTransactional();
        // The time in seconds above a number that is not used twice, as on Windows.
        long seconds = TimeUnit.MICROSECONDS.toSeconds(batch.number());
        long id = (seconds << Integer.SIZE) | Integer.toUnsignedLong((int) batch.recordId());
        this.stream = "uid:" + context.identity().id() + "\\" + Long.toUnsignedString(id);
    }

    String stream() {
        return stream;
    }

    FormatName to() {
        return to;
    }

    /** Tells whether any of its messages is in the stream. */
    boolean streams() {
        return streams;
    }

    /** Reads the messages without the lock. Their times are left alone, as a step of the clock is applied when each is posted. */
    CompletableFuture<Contents> open() {
        Supplier<TransferBatch> loader = batch.loader(UnaryOperator.identity(), Long.MAX_VALUE, false);
        return CompletableFuture.supplyAsync(() -> sort(loader.get().transfers()), executor::runUnlocked);
    }

    private Contents sort(List<TransferBatch.Transfer> transfers) {
        List<Item> items = new ArrayList<>();
        List<TransferBatch.Rejection> unfit = new ArrayList<>();
        long last = 0;
        for (TransferBatch.Transfer transfer : transfers) {
            long ordinal = streams && transfer.transactional() ? last + 1 : 0;
            Post post = postOf(transfer, ordinal);
            try {
                if (needsCheck) {
                    PostContent.check(post);
                }
                items.add(new Item(transfer.index(), post, ordinal));
                last = Math.max(last, ordinal);
            } catch (MessageQueueException refusal) {
                unfit.add(TransferBatch.Rejection.unfit(transfer.index(), refusal));
            }
        }
        return new Contents(items, unfit, last);
    }

    private Post postOf(TransferBatch.Transfer transfer, long ordinal) {
        Envelope message = transfer.message();
        if (message == null) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because("A message could not be read.");
        }
        if (ordinal == 0) {
            return new Post(asAddressed(message), message, transfer.delivery(), false, false, null);
        }
        HttpSite own = transport.ownSite(destination);
        Post.Place place = new Post.Place(stream, ordinal, ordinal - 1, ordinal == 1 ? own.nameOf(ORDER_QUEUE) : null);
        return new Post(
                to, message, transfer.delivery(), transfer.firstInTransaction(), transfer.lastInTransaction(), place);
    }

    /** A receipt must bear the URL that it was asked for, where Windows gives its own name. It goes to the peer's all the same. */
    private FormatName asAddressed(Envelope message) {
        FormatName byName = transport.byPeerName(to);
        return Address.of(byName).equals(message.headers().destination()) ? byName : to;
    }
}
