package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import io.lanner.spi.Envelope;
import io.lanner.spi.Post;
import io.lanner.spi.Shipment;
import io.lanner.spi.Site;
import io.lanner.spi.UnreachableException;
import io.lanner.support.Causes;
import io.lanner.support.Pauses;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A flight's crossing by SRMP, one post at a time. It has one destination. Its transactional messages make a stream of
 * their own, whose id and numbers follow from the stored flight, so they are the same after a restart.
 *
 * <p>Only a receipt settles those. Any other message can be put off even if it may have arrived, as its id tells a repeat.
 */
final class Posting implements Link.Passage {
    private static final FormatName ORDER_QUEUE = FormatName.parse("order_queue$");
    private static final long FIRST_WAIT_MS = 2000;
    private static final long MAX_WAIT_MS = 30_000;

    /** A message, and its number in the stream or 0. */
    private record Item(int index, Post post, long ordinal) {}

    final String stream;

    private final SrmpLink link;
    private final Guard guard;
    private final Flight flight;
    private final Queue queue;
    private final FormatName to;
    private final boolean streams;
    private final Pauses waits = new Pauses(FIRST_WAIT_MS, MAX_WAIT_MS);

    /** Null until the messages have been read. */
    private @Nullable List<Item> items;

    private final Deque<Item> unposted = new ArrayDeque<>();
    private final Map<Integer, Shipment.Rejection> rejections = new TreeMap<>();

    /** Whether the peer may have some of the stream. */
    private boolean begun;

    /** The highest number that a receipt has named, and the highest that can have been accepted. */
    private long receipted;

    private long expected;

    private CompletableFuture<List<Shipment.Rejection>> answer = new CompletableFuture<>();
    private Clock.@Nullable Alarm waiting;

    Posting(SrmpLink link, Flight flight, boolean restored) {
        this.link = link;
        this.guard = link.guard;
        this.flight = flight;
        this.queue = flight.entries().values().iterator().next().queue;
        this.to = link.nameOf(queue);
        this.streams = link.streamsTo(queue);
        this.begun = restored;
        // The time in seconds above a number that is not used twice, as on Windows.
        long id = (MICROSECONDS.toSeconds(flight.number()) << Integer.SIZE)
                | Integer.toUnsignedLong((int) flight.recordId());
        this.stream = "uid:" + link.engine.id + "\\" + Long.toUnsignedString(id);
    }

    @Override
    public CompletableFuture<List<Shipment.Rejection>> attempt() {
        answer = new CompletableFuture<>();
        CompletableFuture<List<Shipment.Rejection>> current = answer;
        then(link.connect(), connected -> {
            if (items == null) {
                read();
            } else {
                postNext();
            }
        });
        return current;
    }

    void receipt(long ordinal) {
        receipted = Math.max(receipted, ordinal);
        if (waiting != null && receipted >= expected) {
            waiting.cancel();
            waiting = null;
            finish();
        }
    }

    private void read() {
        Packing packing = new Packing(link.engine.storage, flight, any -> to.toString(), Long.MAX_VALUE);
        then(CompletableFuture.supplyAsync(() -> sort(packing.pack().parcels()), guard::elsewhere), sorted -> {
            items = sorted.items();
            sorted.unfit().forEach(rejection -> rejections.put(rejection.index(), rejection));
            unposted.addAll(sorted.items());
            expected = lastOrdinal();
            postNext();
        });
    }

    private record Sorted(List<Item> items, List<Shipment.Rejection> unfit) {}

    /** Needs no guard. A message that was relayed here has not been checked yet. */
    private Sorted sort(List<Shipment.Parcel> parcels) {
        Sorted sorted = new Sorted(new ArrayList<>(), new ArrayList<>());
        long last = 0;
        for (Shipment.Parcel parcel : parcels) {
            long ordinal = streams && parcel.transactional() ? last + 1 : 0;
            Post post = postOf(parcel, ordinal);
            try {
                link.peer.port().check(post);
                sorted.items().add(new Item(parcel.index(), post, ordinal));
                last = Math.max(last, ordinal);
            } catch (MessageQueueException unfit) {
                MessageClass messageClass = unfit.errorCode() == ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE
                        ? MessageClass.NACK_MESSAGE_TOO_LARGE
                        : MessageClass.NACK_BAD_DST_Q;
                sorted.unfit()
                        .add(new Shipment.Rejection(parcel.index(), messageClass, String.valueOf(unfit.getMessage())));
            }
        }
        return sorted;
    }

    private Post postOf(Shipment.Parcel parcel, long ordinal) {
        Envelope message = parcel.message();
        if (message == null) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because("A message could not be read.");
        }
        if (ordinal == 0) {
            return new Post(asAddressed(message), message, parcel.delivery(), false, false, null);
        }
        Site own = link.engine.routes.site().orElseThrow(() -> link.noStreams(queue));
        Post.Place place = new Post.Place(stream, ordinal, ordinal - 1, ordinal == 1 ? own.nameOf(ORDER_QUEUE) : null);
        return new Post(to, message, parcel.delivery(), parcel.firstInTransaction(), parcel.lastInTransaction(), place);
    }

    /** A receipt must bear the URL that it was asked for, where Windows gives its own name. It goes to the peer's all the same. */
    private FormatName asAddressed(Envelope message) {
        FormatName byName = new Site(link.peer.site().tls(), link.name).nameOf(to);
        return Address.of(byName).equals(message.headers().destination()) ? byName : to;
    }

    private void postNext() {
        while (!unposted.isEmpty() && isReceipted(unposted.element())) {
            unposted.remove();
        }
        if (unposted.isEmpty()) {
            awaitReceipt();
            return;
        }
        Item item = unposted.element();
        begun |= item.ordinal() != 0;
        then(link.post(item.post()), said -> answered(item, said));
    }

    /** Nothing that follows a refused message in its stream can be accepted, so that waits for another stream. */
    private void answered(Item item, Post.Answer said) {
        if (said.verdict() == Post.Verdict.PUT_OFF) {
            stop(new UnreachableException(said.reason(), null));
            return;
        }
        unposted.remove();
        if (said.verdict() != Post.Verdict.TAKEN) {
            boolean tooLarge = said.verdict() == Post.Verdict.TOO_LARGE;
            reject(item, tooLarge ? MessageClass.NACK_MESSAGE_TOO_LARGE : MessageClass.NACK_BAD_DST_Q, said.reason());
            expected = item.ordinal() == 0 ? expected : Math.min(expected, item.ordinal() - 1);
        } else if (item.ordinal() > expected) {
            String reason = "It refused an earlier message.";
            reject(item, null, reason);
            unposted.forEach(later -> reject(later, null, reason));
            unposted.clear();
        }
        postNext();
    }

    private void awaitReceipt() {
        if (receipted >= expected) {
            finish();
            return;
        }
        waiting = guard.after(waits.nextMs(), () -> {
            if (waiting == null) {
                return;
            }
            waiting = null;
            postStreamAgain();
            stop(new UnreachableException(
                    "No stream receipt has come. Check that " + to.url() + " is transactional, and that its machine"
                            + " can post to " + link.engine.routes.site().orElseThrow() + ".",
                    null));
        });
    }

    private void postStreamAgain() {
        expected = lastOrdinal();
        for (Item item : requireNonNull(items)) {
            if (item.ordinal() != 0) {
                rejections.remove(item.index());
                unposted.add(item);
            }
        }
    }

    /** Ends an attempt early. Its messages stay in transit only if some of a stream may have arrived. */
    private void stop(Throwable cause) {
        boolean hasStream =
                streams && flight.entries().values().stream().anyMatch(each -> each.is(Entry.TRANSACTIONAL));
        if (hasStream && begun) {
            CompletableFuture<List<Shipment.Rejection>> current = answer;
            guard.afterwards(() -> current.completeExceptionally(cause));
            return;
        }
        String reason = String.valueOf(cause.getMessage());
        Collection<Integer> indexes = items == null
                ? flight.entries().keySet()
                : unposted.stream().map(Item::index).toList();
        indexes.forEach(index -> rejections.put(index, new Shipment.Rejection(index, null, reason)));
        finish();
    }

    private void finish() {
        if (items != null) {
            items.stream().filter(this::isReceipted).forEach(item -> rejections.remove(item.index()));
        }
        link.ended(this);
        List<Shipment.Rejection> notTaken = List.copyOf(rejections.values());
        CompletableFuture<List<Shipment.Rejection>> current = answer;
        guard.afterwards(() -> current.complete(notTaken));
    }

    private void reject(Item item, @Nullable MessageClass messageClass, String reason) {
        rejections.put(item.index(), new Shipment.Rejection(item.index(), messageClass, reason));
    }

    private boolean isReceipted(Item item) {
        return item.ordinal() != 0 && item.ordinal() <= receipted;
    }

    private long lastOrdinal() {
        return requireNonNull(items).stream().mapToLong(Item::ordinal).max().orElse(0);
    }

    private <T extends @Nullable Object> void then(CompletableFuture<T> step, Consumer<T> next) {
        var unused = step.whenComplete((result, failure) -> guard.run(() -> {
            if (failure == null) {
                next.accept(result);
            } else {
                stop(Causes.of(failure));
            }
        }));
    }
}
