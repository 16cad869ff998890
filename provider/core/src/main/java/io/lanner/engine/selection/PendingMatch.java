package io.lanner.engine.selection;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.runtime.EngineLock;
import io.lanner.selector.MessageFields;
import io.lanner.selector.Selector;
import io.lanner.support.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One message's match that was too costly for the lock, from when a worker is given it. The lock guards it. */
public final class PendingMatch {
    /**
     * What the worker has found.
     *
     * @param keys those of the message, since the lock could not decode it for an index either
     */
    public record Outcome(boolean isSelected, IndexKeys keys) {}

    private final long place;
    private final int deliveries;
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private boolean isAbandoned;

    /** Written and read by the workers, one after the other. */
    private @Nullable IndexKeys keys;

    public PendingMatch(long place, int deliveries) {
        this.place = place;
        this.deliveries = deliveries;
    }

    /** Tells whether it is about a message as that is now. A selector can see how often one has been delivered. */
    public boolean isFor(long otherPlace, int otherDeliveries) {
        return !isAbandoned && place == otherPlace && deliveries == otherDeliveries;
    }

    /** Returns the outcome, or null if there is none yet. It throws what reading the message threw. */
    public @Nullable Outcome outcome() {
        return outcome.isDone() ? Threads.await(outcome) : null;
    }

    /** Starts it. Only the message is loaded without the lock, and the last task runs however the match ends. */
    public void start(
            SelectorScheduler scheduler,
            Object owner,
            Selector selector,
            Supplier<MessageFields> load,
            BooleanSupplier isWanted,
            Runnable whenEnded) {
        EngineLock lock = scheduler.lock();
        Supplier<MessageFields> loadWithKeys = () -> {
            MessageFields fields = load.get();
            keys = IndexKeys.of(fields);
            return fields;
        };
        var unused = scheduler
                .matchOnWorker(owner, loadWithKeys, List.of(selector), sole -> lock.ask(() -> goesOn(isWanted)))
                .whenComplete((selected, failure) -> lock.run(() -> {
                    if (failure != null) {
                        outcome.completeExceptionally(failure);
                    } else if (!isAbandoned) {
                        outcome.complete(new Outcome(selected.get(0), requireNonNull(keys)));
                    }
                    whenEnded.run();
                }));
    }

    private boolean goesOn(BooleanSupplier isWanted) {
        isAbandoned |= !isWanted.getAsBoolean();
        return !isAbandoned;
    }
}
