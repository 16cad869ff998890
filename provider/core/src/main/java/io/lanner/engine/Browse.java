package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.log.DamagedRecordException;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.message.Received;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks through a queue without taking anything. Messages are read and matched outside the guard. */
final class Browse {
    /** The most that one step of an operator's search looks at. */
    private static final int MAX_LOOKED_AT = 20_000;

    private static final int CANDIDATES_PER_HOLD = 256;

    private record Candidate(Entry entry, @Nullable Content inMemory) {}

    private final Engine engine;
    private final Client client;

    /** Finds the queue and checks the user's right to it, under the guard. */
    private final Supplier<Queue> source;

    private final BiFunction<Queue, Long, Positions> view;

    Browse(Engine engine, Client client, Supplier<Queue> source, BiFunction<Queue, Long, Positions> view) {
        this.view = view;
        this.engine = engine;
        this.client = client;
        this.source = source;
    }

    /** Returns the next message that a selector matches. */
    Optional<Received> after(long lookupId, Selector selector) {
        for (List<Candidate> next = after(lookupId, 1);
                !next.isEmpty();
                next = after(next.get(0).entry().place(), 1)) {
            Optional<Received> message = loadIfWhole(next.get(0), engine.storage::read);
            if (message.isPresent() && selector.matches(new MessageFields(message.get()))) {
                return message;
            }
        }
        return Optional.empty();
    }

    Optional<Received> at(long lookupId) {
        return candidateAt(lookupId).flatMap(candidate -> load(candidate, engine.storage::read));
    }

    MessageAdmin.Matches find(long afterLookupId, Selector selector, int most) {
        List<MessageAdmin.Match> found = new ArrayList<>();
        long last = afterLookupId;
        for (int looked = 0; looked < MAX_LOOKED_AT; looked += CANDIDATES_PER_HOLD) {
            List<Candidate> candidates = after(last, CANDIDATES_PER_HOLD);
            for (Candidate candidate : candidates) {
                if (found.size() == most) {
                    return new MessageAdmin.Matches(found, last);
                }
                match(candidate, selector).ifPresent(found::add);
                last = candidate.entry().place();
            }
            if (candidates.size() < CANDIDATES_PER_HOLD) {
                return new MessageAdmin.Matches(found, 0);
            }
        }
        return new MessageAdmin.Matches(found, last);
    }

    private Optional<MessageAdmin.Match> match(Candidate candidate, Selector selector) {
        Entry entry = candidate.entry();
        if (selector.selectsAll() && !entry.is(Entry.DEAD)) {
            return Optional.of(new MessageAdmin.Match(entry.place(), null));
        }
        Optional<Received> message = loadIfWhole(candidate, engine.storage::readHeaders);
        return selector.selectsAll()
                        || message.filter(whole -> selector.matches(new MessageFields(whole)))
                                .isPresent()
                ? Optional.of(new MessageAdmin.Match(
                        entry.place(), message.map(Received::deadLetter).orElse(null)))
                : Optional.empty();
    }

    /** A damaged message does not end a search. It is reported as it is set aside. */
    private Optional<Received> loadIfWhole(Candidate candidate, Function<Entry, Content> reader) {
        try {
            return load(candidate, reader);
        } catch (DamagedRecordException damage) {
            return Optional.empty();
        }
    }

    private Optional<Received> load(Candidate candidate, Function<Entry, Content> reader) {
        Entry entry = candidate.entry();
        try {
            Content content = candidate.inMemory();
            return Optional.of(entry.toReceived(content != null ? content : reader.apply(entry)));
        } catch (MessageQueueException unreadable) {
            if (candidateAt(entry.place()).isPresent()) {
                if (unreadable instanceof DamagedRecordException damage) {
                    engine.guard.run(() -> engine.ledger.setAsideIfWaiting(entry, damage));
                }
                throw unreadable;
            }
            // It was received meanwhile.
            return Optional.empty();
        }
    }

    private Optional<Candidate> candidateAt(long place) {
        return after(place - 1, 1).stream()
                .filter(next -> next.entry().place() == place)
                .findAny();
    }

    private List<Candidate> after(long place, int most) {
        return client.serve(() -> completedFuture(collect(place + 1, most))).join();
    }

    private List<Candidate> collect(long from, int most) {
        Queue queue = source.get();
        Positions positions = view.apply(queue, engine.guard.steadyMs());
        List<Candidate> candidates = new ArrayList<>();
        for (Entry entry = positions.atOrAfter(from); entry != null; ) {
            candidates.add(new Candidate(entry, engine.storage.inMemory(entry)));
            entry = candidates.size() < most ? positions.atOrAfter(entry.place() + 1) : null;
        }
        queue.vanishIfUnused();
        return candidates;
    }
}
