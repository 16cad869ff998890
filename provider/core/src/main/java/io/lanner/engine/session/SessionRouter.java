package io.lanner.engine.session;

import io.lanner.api.Delivery;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.catalog.Topics;
import io.lanner.engine.directory.Directory;
import io.lanner.engine.outbound.AddressResolver;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the queues that one session's sends go to. The sends keep their order, though one may have to wait for the directory. */
public final class SessionRouter {
    /** The queues that a name meant at one version of the names. */
    private record LastRoute(Address destination, List<Queue> queues, long version) {}

    private final EngineLock lock;
    private final Caller caller;
    private final Topics topics;
    private final AddressResolver resolver;
    private final Directory directory;

    /** Completes when the last call that waits for the directory has been made. */
    private CompletableFuture<Void> lastWaiting = Futures.done();

    /** That of the last send, unless a call is waiting or the session is closed. */
    private volatile @Nullable LastRoute route;

    public SessionRouter(EngineLock lock, Caller caller, Topics topics, AddressResolver resolver, Directory directory) {
        this.lock = lock;
        this.caller = caller;
        this.topics = topics;
        this.resolver = resolver;
        this.directory = directory;
    }

    /** Returns the one queue of the last send, if this is to the same name. It needs no lock, and the queue may have gone since. */
    @Nullable
    Queue lastQueueOf(Address destination) {
        LastRoute last = route;
        return last != null && last.queues().size() == 1 && last.destination().equals(destination)
                ? last.queues().get(0)
                : null;
    }

    /** Returns the queues that a message goes to. */
    List<Queue> route(Address destination, Envelope message, Delivery delivery) {
        if (destination.isTopic()) {
            return topics.get(destination).select(message, delivery, caller, caller.clientId());
        }
        List<Queue> known = knownRoute(destination);
        if (known != null) {
            return known;
        }
        List<Queue> queues = resolver.getForSend(destination);
        // A public queue's entry is kept fresh by being asked for.
        boolean keeps = lastWaiting.isDone() && !directory.isAmong(destination);
        route = keeps ? new LastRoute(destination, queues, resolver.version()) : null;
        return queues;
    }

    /** Returns the queues that any message may go to, and refuses a destination that is missing or takes no sends. */
    Collection<Queue> possibleQueues(Address destination) {
        return destination.isTopic()
                ? topics.get(destination).subscriptions().keySet()
                : resolver.getForSend(destination);
    }

    /** Tells whether {@link #onceKnown} would make its call at once. */
    boolean isKnown(Address destination) {
        return lastWaiting.isDone()
                && (knownRoute(destination) != null
                        || directory.unknownAmong(destination).isEmpty());
    }

    /** Makes a call once the public queues that it names have been looked up, and after those that wait before it. */
    <T> CompletableFuture<T> onceKnown(Address destination, Supplier<CompletableFuture<T>> call) {
        return isKnown(destination) ? call.get() : after(() -> directory.lookUp(destination, caller), call);
    }

    /** Takes a step after the calls that wait already, and makes a call once that has ended. Later sends wait for both. */
    <T> CompletableFuture<T> after(Supplier<CompletableFuture<Void>> step, Supplier<CompletableFuture<T>> call) {
        CompletableFuture<Void> turn = lastWaiting;
        CompletableFuture<Void> made = new CompletableFuture<>();
        lastWaiting = made;
        forgetRoute();
        return turn.thenCompose(ended -> caller.serve(step))
                .thenCompose(known -> {
                    CompletableFuture<T> answer = caller.serve(call);
                    endTurn(made);
                    return answer;
                })
                .whenComplete((result, failure) -> endTurn(made));
    }

    void forgetRoute() {
        route = null;
    }

    /** Returns the queues of the last send, if this is to the same name and they are still what it means. */
    private @Nullable List<Queue> knownRoute(Address destination) {
        LastRoute last = route;
        return last != null
                        && last.version() == resolver.version()
                        && last.destination().equals(destination)
                ? last.queues()
                : null;
    }

    /** On another thread, or a long line of calls would nest until the stack overflowed. */
    private void endTurn(CompletableFuture<Void> turn) {
        if (!turn.isDone()) {
            lock.runUnlocked(() -> turn.complete(null));
        }
    }
}
