package io.lanner.engine.session;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.QueueProperties;
import io.lanner.engine.auth.Caller;
import io.lanner.engine.catalog.Publication;
import io.lanner.engine.catalog.Topics;
import io.lanner.engine.directory.Directory;
import io.lanner.engine.outbound.AddressResolver;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.selection.SelectorScheduler;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.support.Threads;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the queues that one session's sends go to. The sends keep their order, though one may have to wait for the
 * directory, or for the selectors of a topic.
 */
public final class SessionRouter {
    /** The queues that a name meant at one version of the names. */
    private record LastRoute(Address destination, List<Queue> queues, long version) {}

    /** A send that can now be made. */
    interface RoutedSend {
        /**
         * Makes it under the lock.
         *
         * @param publication null unless it is to a topic that exists
         * @param isInLine whether later calls may be waiting behind it
         */
        CompletableFuture<Void> make(@Nullable Publication publication, boolean isInLine);
    }

    private final EngineLock lock;
    private final Caller caller;
    private final Topics topics;
    private final AddressResolver resolver;
    private final Directory directory;
    private final SelectorScheduler scheduler;

    /** Completes when the last call that waits has been made. */
    private CompletableFuture<Void> lastWaiting = Futures.done();

    /** That of the last send, unless a call is waiting or the session is closed. */
    private volatile @Nullable LastRoute route;

    public SessionRouter(
            EngineLock lock,
            Caller caller,
            Topics topics,
            AddressResolver resolver,
            Directory directory,
            SelectorScheduler scheduler) {
        this.lock = lock;
        this.caller = caller;
        this.topics = topics;
        this.resolver = resolver;
        this.directory = directory;
        this.scheduler = scheduler;
    }

    /** Returns the one queue of the last send, if this is to the same name. It needs no lock, and the queue may have gone since. */
    @Nullable
    Queue lastQueueOf(Address destination) {
        LastRoute last = route;
        return last != null && last.queues().size() == 1 && last.destination().equals(destination)
                ? last.queues().get(0)
                : null;
    }

    /** Makes a send once the queues that its message goes to can be told, and after the calls that wait already. */
    CompletableFuture<Void> send(Address destination, Envelope message, Delivery delivery, RoutedSend send) {
        if (!destination.isTopic()) {
            return isKnown(destination) ? send.make(null, false) : onceKnown(destination, () -> send.make(null, true));
        }
        if (!lastWaiting.isDone()) {
            return inTurn(
                    () -> publish(destination, message, delivery),
                    publication -> send.make(publication.orElse(null), true));
        }
        CompletableFuture<Optional<Publication>> matched = publish(destination, message, delivery);
        return matched.isDone()
                ? send.make(Threads.await(matched).orElse(null), false)
                : inTurn(() -> matched, publication -> send.make(publication.orElse(null), true));
    }

    /** Makes a send that a client has not waited for. It waits only for a topic's selectors, as its credit has shown where it goes. */
    CompletableFuture<Void> sendPipelined(Address destination, Envelope message, RoutedSend send) {
        return destination.isTopic()
                ? publish(destination, message, Delivery.RECOVERABLE)
                        .thenCompose(publication -> caller.serve(() -> send.make(publication.orElse(null), true)))
                : send.make(null, true);
    }

    /** Returns the queues that a message goes to, given what its {@link RoutedSend} was given. */
    List<Queue> route(Address destination, @Nullable Publication publication) {
        if (destination.isTopic()) {
            // This refuses a topic that is missing, or was deleted while the message waited.
            topics.get(destination);
            return publication == null ? List.of() : publication.queues();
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

    boolean isTopicWithQuota(Address destination) {
        return destination.isTopic() && topics.get(destination).settings().quotaKb() != QueueProperties.UNLIMITED;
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
        return inTurn(step, ended -> call.get());
    }

    void forgetRoute() {
        route = null;
    }

    /** Matches a message against a topic's subscriptions. A sender without the right must not make that work. */
    private CompletableFuture<Optional<Publication>> publish(Address destination, Envelope message, Delivery delivery) {
        caller.rights().checkSend(destination, message);
        Optional<Publication> publication =
                topics.find(destination).map(topic -> topic.publish(message, delivery, caller, caller.clientId()));
        return publication.isEmpty() || publication.get().tryMatch(scheduler)
                ? completedFuture(publication)
                : publication
                        .get()
                        .matchRest(scheduler, question -> lock.ask(() -> caller.isOpen() && question.getAsBoolean()))
                        .thenApply(matched -> publication);
    }

    private <S, T> CompletableFuture<T> inTurn(
            Supplier<CompletableFuture<S>> step, Function<S, CompletableFuture<T>> call) {
        CompletableFuture<Void> turn = lastWaiting;
        CompletableFuture<Void> made = new CompletableFuture<>();
        lastWaiting = made;
        forgetRoute();
        return turn.thenCompose(ended -> caller.serve(step))
                .thenCompose(known -> {
                    CompletableFuture<T> answer = caller.serve(() -> call.apply(known));
                    endTurn(made);
                    return answer;
                })
                .whenComplete((result, failure) -> endTurn(made));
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
