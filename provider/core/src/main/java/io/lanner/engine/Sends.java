package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.Right;
import io.lanner.log.Change;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Scope;
import io.lanner.support.Causes;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's sends. They take effect in order, though one may have to wait for the directory or the disk. */
final class Sends {
    /** The queues that a name meant at one version of the catalog. */
    private record Route(Address destination, List<Queue> queues, long version) {}

    private final Engine engine;
    private final Client client;
    private final Credits credits;

    /** Completes when the last call that waits for the directory has been made. */
    private CompletableFuture<Void> lastWaiting = Futures.done();

    private CompletableFuture<Void> lastRecoverable = Futures.done();

    /** That of the last send, unless a call is waiting or the client is closed. {@link #drop} reads it without the guard. */
    private volatile @Nullable Route route;

    Sends(Engine engine, Client client) {
        this.engine = engine;
        this.client = client;
        this.credits = new Credits(engine);
    }

    CompletableFuture<Void> check(Address destination) {
        return onceKnown(destination, () -> {
            client.rights.check(Right.SEND, destination);
            if (destination.isTopic()) {
                engine.topics.get(destination);
            } else {
                engine.catalog.getForSend(destination);
            }
            return Futures.done();
        });
    }

    CompletableFuture<Long> credit(Address destination, boolean transactional) {
        client.rights.check(Right.SEND, destination);
        Collection<Queue> queues = destination.isTopic()
                ? engine.topics.get(destination).subscribers
                : engine.catalog.getForSend(destination);
        return completedFuture(credits.promise(destination, queues, transactional));
    }

    /** Sends an express message without the guard if nothing could refuse it, and tells whether it has. */
    boolean drop(Address destination, Envelope message) {
        Route last = route;
        return last != null
                && last.queues().size() == 1
                && last.destination().equals(destination)
                && engine.chute.drop(last.queues().get(0), message);
    }

    void forgetRoute() {
        route = null;
    }

    CompletableFuture<Void> send(Scope scope, Address destination, Envelope message, Delivery asked, long ticket) {
        return needNotWait(destination)
                ? sendNow(scope, destination, message, asked, ticket)
                : onceKnown(destination, () -> sendNow(scope, destination, message, asked, ticket));
    }

    /** It does not wait for the directory, as its commit would pass it. */
    CompletableFuture<Void> sendPipelined(Scope.Local work, Address destination, Envelope message) {
        Unit unit = client.unitOf(work);
        return client.serve(() -> sendNow(work, destination, message, Delivery.RECOVERABLE, Receipts.NO_TICKET))
                .exceptionally(refusal -> {
                    engine.guard.run(() -> unit.doom = Causes.of(refusal));
                    return null;
                });
    }

    /** Makes a call once the public queues that it names have been looked up, and after those that wait before it. */
    <T> CompletableFuture<T> onceKnown(Address destination, Supplier<CompletableFuture<T>> call) {
        if (needNotWait(destination)) {
            return call.get();
        }
        CompletableFuture<Void> turn = lastWaiting;
        CompletableFuture<Void> made = new CompletableFuture<>();
        lastWaiting = made;
        forgetRoute();
        return turn.thenCompose(ended -> client.serve(() -> engine.directory.lookUp(destination, client)))
                .thenCompose(known -> {
                    CompletableFuture<T> answer = client.serve(call);
                    endTurn(made);
                    return answer;
                })
                .whenComplete((result, failure) -> endTurn(made));
    }

    private boolean needNotWait(Address destination) {
        return lastWaiting.isDone()
                && (routeOf(destination) != null
                        || engine.directory.unknownAmong(destination).isEmpty());
    }

    /** Returns the queues of the last send, if this is to the same name and they are still what it means. */
    private @Nullable List<Queue> routeOf(Address destination) {
        Route last = route;
        return last != null
                        && last.version() == engine.catalog.version()
                        && last.destination().equals(destination)
                ? last.queues()
                : null;
    }

    private List<Queue> queuesOf(Address destination) {
        List<Queue> known = routeOf(destination);
        if (known != null) {
            return known;
        }
        List<Queue> queues = engine.catalog.getForSend(destination);
        // A public queue's entry is kept fresh by being asked for.
        boolean keeps = lastWaiting.isDone() && !engine.directory.isAmong(destination);
        route = keeps ? new Route(destination, queues, engine.catalog.version()) : null;
        return queues;
    }

    /** On another thread, or a long line of calls would nest until the stack overflowed. */
    private void endTurn(CompletableFuture<Void> turn) {
        if (!turn.isDone()) {
            engine.guard.elsewhere(() -> turn.complete(null));
        }
    }

    private CompletableFuture<Void> sendNow(
            Scope scope, Address destination, Envelope message, Delivery asked, long ticket) {
        boolean transactional = !Scope.NONE.equals(scope);
        Delivery delivery = transactional ? Delivery.RECOVERABLE : asked;
        Unit unit = transactional ? client.unitOf(scope) : new Unit();
        client.rights.checkSend(destination, message);
        engine.memory.checkSize(message, destination);
        List<Queue> queues = destination.isTopic()
                ? engine.topics.get(destination).select(message, delivery, client)
                : queuesOf(destination);
        boolean promised = (transactional || delivery == Delivery.EXPRESS) && credits.use(destination, message);
        CompletableFuture<Void> accepted = engine.sender.send(unit, queues, message, delivery, transactional, promised);
        if (transactional || !Futures.hasSucceeded(accepted)) {
            return accepted;
        }
        CompletableFuture<Void> sent = client.commit(ticket, unit, change -> commit(unit, change, delivery));
        if (delivery == Delivery.EXPRESS && queues.size() == 1) {
            engine.chute.openIfFree(queues.get(0));
        }
        return sent;
    }

    /** A recoverable message that no queue stores must not overtake one before it that is waiting for its sync. */
    private CompletableFuture<Void> commit(Unit unit, Change change, Delivery delivery) {
        if (delivery == Delivery.EXPRESS) {
            return engine.ledger.commit(unit, change);
        }
        lastRecoverable = engine.ledger.commit(unit, lastRecoverable.isDone() ? change : change.inTurn());
        return lastRecoverable;
    }
}
