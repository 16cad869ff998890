package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.Post;
import io.lanner.spi.transfer.TransferBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Turns a flight for one destination into SRMP posts. Its transactional messages make a stream of their own, whose id and
 * numbers follow from the stored flight, so they are the same after a restart.
 */
final class Postbag {
    private static final FormatName ORDER_QUEUE = FormatName.parse("order_queue$");

    /** A message, and its number in the stream or 0. */
    record Item(int index, Post post, long ordinal) {}

    /**
     * What a flight turns out to hold.
     *
     * @param unfit those that were sent while this peer was another Lanner, and that SRMP cannot carry
     */
    record Contents(List<Item> items, List<TransferBatch.Rejection> unfit, long lastOrdinal) {}

    final String stream;
    final FormatName to;

    /** Whether any of its messages is in the stream. */
    final boolean streams;

    private final SrmpLink link;
    private final Flight flight;
    private final Queue queue;

    /** What is sent in this run is checked as it enters its queue, and a check costs a whole encoding. */
    private final boolean needsCheck;

    Postbag(SrmpLink link, Flight flight) {
        this.link = link;
        this.flight = flight;
        this.queue = flight.entries().values().iterator().next().queue;
        this.needsCheck = requireNonNull(queue.outgoing).inherited;
        this.to = link.nameOf(queue);
        this.streams = link.streamsTo(queue)
                && flight.entries().values().stream().anyMatch(entry -> entry.is(Entry.TRANSACTIONAL));
        // The time in seconds above a number that is not used twice, as on Windows.
        long seconds = MICROSECONDS.toSeconds(flight.number());
        long id = (seconds << Integer.SIZE) | Integer.toUnsignedLong((int) flight.recordId());
        this.stream = "uid:" + link.engine.id + "\\" + Long.toUnsignedString(id);
    }

    /** Reads the messages outside the guard. */
    CompletableFuture<Contents> open() {
        Packing packing = new Packing(link.engine, flight, any -> to.toString(), Long.MAX_VALUE);
        return CompletableFuture.supplyAsync(() -> sort(packing.packAsAdmitted().transfers()), link.guard::elsewhere);
    }

    private Contents sort(List<TransferBatch.Transfer> parcels) {
        List<Item> items = new ArrayList<>();
        List<TransferBatch.Rejection> unfit = new ArrayList<>();
        long last = 0;
        for (TransferBatch.Transfer parcel : parcels) {
            long ordinal = streams && parcel.transactional() ? last + 1 : 0;
            Post post = postOf(parcel, ordinal);
            try {
                if (needsCheck) {
                    link.peer.port().check(post);
                }
                items.add(new Item(parcel.index(), post, ordinal));
                last = Math.max(last, ordinal);
            } catch (MessageQueueException refusal) {
                unfit.add(SrmpLink.rejection(parcel, refusal));
            }
        }
        return new Contents(items, unfit, last);
    }

    private Post postOf(TransferBatch.Transfer parcel, long ordinal) {
        Envelope message = parcel.message();
        if (message == null) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because("A message could not be read.");
        }
        if (ordinal == 0) {
            return new Post(asAddressed(message), message, parcel.delivery(), false, false, null);
        }
        HttpSite own = link.engine.routes.site().orElseThrow(() -> link.noStreams(queue));
        Post.Place place = new Post.Place(stream, ordinal, ordinal - 1, ordinal == 1 ? own.nameOf(ORDER_QUEUE) : null);
        return new Post(to, message, parcel.delivery(), parcel.firstInTransaction(), parcel.lastInTransaction(), place);
    }

    /** A receipt must bear the URL that it was asked for, where Windows gives its own name. It goes to the peer's all the same. */
    private FormatName asAddressed(Envelope message) {
        FormatName byName = new HttpSite(link.peer.site().tls(), link.name).nameOf(to);
        return Address.of(byName).equals(message.headers().destination()) ? byName : to;
    }
}
