package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one remote reader has been sent before its consumer asked for them. They are not delivered until the client
 * says so. Only those that need no care go ahead: untried, with a delivery to spare, in no group, and not about to expire.
 */
final class ReadAhead {
    private static final long MAX_BYTES = 1 << 20;
    private static final long LEAST_LIFE_MS = 1000;

    private static final class Ahead {
        final Entry entry;

        /** Set before the client hears of the message. */
        @Nullable
        Content content;

        Ahead(Entry entry, @Nullable Content content) {
            this.entry = entry;
            this.content = content;
        }
    }

    private final Engine engine;
    private final Reader reader;
    private final Deque<Ahead> messages = new ArrayDeque<>();

    /** Rises whenever the reader lets go, which tells a claim that has been overtaken from the current one. */
    private long round;

    ReadAhead(Engine engine, Reader reader) {
        this.engine = engine;
        this.reader = reader;
    }

    /** Claims a message, and then takes it and those behind it ahead, if it needs no care. */
    CompletableFuture<Optional<List<Received>>> claim(Claim claim, int most) {
        giveBack(false);
        long claimed = round;
        // What follows reads the disk, so it must not run within this call, under the guard.
        return engine.dispatcher
                .claim(reader, claim)
                .thenCombine(engine.guard.released(), (found, released) -> found)
                .thenCompose(found ->
                        found ? fetch(claimed, most).thenApply(Optional::of) : completedFuture(Optional.empty()));
    }

    boolean has(long place) {
        return messages.stream().anyMatch(ahead -> ahead.entry.place() == place);
    }

    /** Delivers the first few, in a unit of work or, if there is none, for good. */
    CompletableFuture<Void> deliver(int count, @Nullable Unit unit) {
        if (count > messages.size()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "The reader has " + messages.size() + " messages ahead, not " + count + ".");
        }
        CompletableFuture<Void> noted = Futures.done();
        for (int i = 0; i < count; i++) {
            Ahead ahead = messages.remove();
            Content content = requireNonNull(ahead.content);
            ahead.entry.flags |= unit == null ? Entry.ATTEMPTS_NOTED : 0;
            noted = Futures.both(
                    noted,
                    unit == null
                            ? engine.ledger.receive(ahead.entry, content)
                            : engine.ledger.deliver(unit, ahead.entry, content));
        }
        return noted;
    }

    /** @param perhapsSeen whether the client is gone without a word, so that each counts as a failed delivery */
    void giveBack(boolean perhapsSeen) {
        round++;
        if (messages.isEmpty()) {
            return;
        }
        for (Ahead ahead : messages) {
            if (perhapsSeen) {
                ahead.entry.deliveries = 1;
                ahead.entry.strikes = 1;
            } else {
                engine.storage.forgetAttempts(ahead.entry);
            }
            engine.dispatcher.putBack(ahead.entry, 0);
        }
        messages.clear();
        engine.dispatcher.dispatch(reader.queue);
    }

    private CompletableFuture<List<Received>> fetch(long claimed, int most) {
        return engine.guard
                .serve(() -> claimed == round ? take(most) : completedFuture(List.<Ahead>of()))
                .thenCompose(taken -> {
                    try {
                        return completedFuture(taken.stream().map(this::load).toList());
                    } catch (MessageQueueException unreadable) {
                        return engine.guard.serve(() -> deliverOneByOne(claimed));
                    }
                });
    }

    private CompletableFuture<List<Ahead>> take(int most) {
        Queue queue = reader.queue;
        long nowMs = engine.guard.steadyMs();
        Entry entry = engine.dispatcher.heldBy(reader);
        if (entry == null
                || queue.keepsOrder()
                || queue.outages.isOn(entry.selector())
                || queue.settings.maxDeliveries == 1
                || !needsNoCare(entry, nowMs, 0)) {
            return completedFuture(List.of());
        }
        reader.held = null;
        Search search = new Search(engine, nowMs);
        CompletableFuture<Void> noted = Futures.done();
        long bytes = 0;
        while (true) {
            entry.takenBy = reader.filter;
            messages.add(new Ahead(entry, engine.storage.inMemory(entry)));
            // A restart cannot tell which of them the consumer has seen.
            noted = Futures.both(noted, engine.storage.noteAttempts(entry, 1, 1));
            bytes += entry.size;
            entry = messages.size() < most ? search.next(reader) : null;
            if (entry == null || !needsNoCare(entry, nowMs, bytes)) {
                List<Ahead> taken = List.copyOf(messages);
                return noted.thenApply(done -> taken);
            }
            queue.backlog.remove(entry);
        }
    }

    private Received load(Ahead ahead) {
        Content content = ahead.content != null ? ahead.content : engine.storage.read(ahead.entry);
        ahead.content = content;
        return ahead.entry.toReceived(content);
    }

    /** Leaves the reader holding the first. Delivering the unreadable one by itself then reports it and sets it aside. */
    private CompletableFuture<List<Received>> deliverOneByOne(long claimed) {
        if (claimed == round) {
            Entry first = messages.remove().entry;
            engine.storage.forgetAttempts(first);
            reader.held = first;
            giveBack(false);
        }
        return completedFuture(List.of());
    }

    private static boolean needsNoCare(Entry entry, long nowMs, long bytesBefore) {
        return entry.deliveries == 0
                && entry.group == 0
                && (entry.expiration == 0 || entry.expiration - nowMs > LEAST_LIFE_MS)
                && bytesBefore + entry.size <= MAX_BYTES;
    }
}
