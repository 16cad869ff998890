package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.message.Received;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a reader the message that it holds. If that takes reading a file, the guard is released meanwhile, and the
 * step that delivers it comes afterwards: a message cannot be read once it has been acknowledged.
 */
final class Handover {
    /** What is done with the message, under the guard, once its content is at hand. */
    interface Step {
        CompletableFuture<Void> take(Reader reader, Entry entry, Content content);
    }

    private final Engine engine;
    private final Step step;
    private @Nullable Supplier<CompletableFuture<Optional<Received>>> reading;

    Handover(Engine engine, Step step) {
        this.engine = engine;
        this.step = step;
    }

    /** Does everything that can be done under the guard. */
    CompletableFuture<Optional<Received>> begin(Reader reader) {
        Entry entry = engine.dispatcher.heldBy(reader);
        if (entry == null) {
            return completedFuture(Optional.ofNullable(reader.peeked));
        }
        Content content = engine.storage.inMemory(entry);
        if (content != null) {
            return hand(reader, entry, content);
        }
        reading = () -> readAndHand(reader, entry);
        return nothing();
    }

    /** Does the rest, outside the guard. */
    CompletableFuture<Optional<Received>> finish(CompletableFuture<Optional<Received>> begun) {
        return reading == null ? begun : reading.get();
    }

    private CompletableFuture<Optional<Received>> readAndHand(Reader reader, Entry entry) {
        try {
            Content content = engine.storage.read(entry);
            return ifStillHeld(reader, entry, () -> hand(reader, entry, content));
        } catch (MessageQueueException unreadable) {
            return setAside(reader, entry, unreadable);
        }
    }

    private CompletableFuture<Optional<Received>> setAside(Reader reader, Entry entry, MessageQueueException why) {
        return ifStillHeld(reader, entry, () -> {
            reader.held = null;
            engine.ledger.setAside(entry, why);
            return failedFuture(why);
        });
    }

    private CompletableFuture<Optional<Received>> ifStillHeld(
            Reader reader, Entry entry, Supplier<CompletableFuture<Optional<Received>>> action) {
        return engine.guard.serve(() -> entry.equals(reader.held) ? action.get() : nothing());
    }

    private CompletableFuture<Optional<Received>> hand(Reader reader, Entry entry, Content content) {
        Received received = entry.toReceived(content);
        return step.take(reader, entry, content).thenApply(done -> Optional.of(received));
    }

    private static CompletableFuture<Optional<Received>> nothing() {
        return completedFuture(Optional.empty());
    }
}
