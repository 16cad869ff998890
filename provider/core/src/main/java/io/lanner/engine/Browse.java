package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.api.Right;
import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.Received;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One step of a browser: the next message that a selector matches. Messages are read and matched outside the guard. */
final class Browse {
    private record Candidate(Entry entry, @Nullable Content inMemory) {}

    private final Engine engine;
    private final Client client;
    private final Address source;

    Browse(Engine engine, Client client, Address source) {
        this.engine = engine;
        this.client = client;
        this.source = source;
    }

    Optional<Received> after(long lookupId, Selector selector) {
        for (Optional<Candidate> next = next(lookupId + 1);
                next.isPresent();
                next = next(next.get().entry().place() + 1)) {
            Optional<Received> message = load(next.get());
            if (message.isPresent() && selector.matches(new MessageFields(message.get()))) {
                return message;
            }
        }
        return Optional.empty();
    }

    private Optional<Received> load(Candidate candidate) {
        Entry entry = candidate.entry();

        try {
            Content content = candidate.inMemory();
            return Optional.of(entry.toReceived(content != null ? content : engine.storage.read(entry)));
        } catch (MessageQueueException unreadable) {
            if (next(entry.place())
                    .filter(again -> again.entry().id == entry.id)
                    .isPresent()) {
                throw unreadable;
            }
            // It was received meanwhile.
            return Optional.empty();
        }
    }

    private Optional<Candidate> next(long from) {
        return client.serve(() -> completedFuture(find(from))).join();
    }

    private Optional<Candidate> find(long from) {
        client.rights.check(Right.PEEK, source);
        Queue queue = engine.catalog.getForRead(source, client);
        Entry entry = new Positions(queue, engine.guard.nowMs()).atOrAfter(from);
        queue.vanishIfUnused();
        return Optional.ofNullable(entry).map(found -> new Candidate(found, engine.storage.inMemory(found)));
    }
}
