package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueInfo;
import io.lanner.api.Right;
import io.lanner.log.Change;
import io.lanner.spi.DeniedException;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.support.Causes;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds other machines' public queues. Either this manager keeps the directory, which their machines publish to, or it asks
 * the peer that does and caches the answers. A queue's own machine owns its properties.
 */
final class Directory {
    /** A send goes by the cached entry, and has one that is older than this looked up again meanwhile. */
    private static final long FRESH_MS = 5000;

    final Listings listings;
    final Publisher publisher;

    private final Engine engine;

    /** Null if this manager is the directory. */
    private final @Nullable PortLink keeper;

    Directory(Engine engine, Optional<String> keeperName) {
        this.engine = engine;
        this.keeper = keeperName.flatMap(engine.routes::peer).orElse(null);
        this.listings = new Listings(engine);
        this.publisher = new Publisher(engine, keeper);
    }

    /** Tells whether an address is one public queue on another machine, by a name that goes through the directory. */
    boolean covers(Address address) {
        return address.elements().size() == 1 && isAmong(address);
    }

    boolean isAmong(Address address) {
        return !remoteAmong(address).isEmpty();
    }

    Optional<QueueInfo> cached(FormatName name) {
        return listings.find(Address.of(name)).map(listing -> listing.queue);
    }

    /** Returns the public queues in an address that must be looked up before it can be used. */
    List<Address> unknownAmong(Address address) {
        List<Address> remote = remoteAmong(address);
        if (remote.isEmpty()) {
            return remote;
        }
        remote.forEach(name -> listings.find(name).ifPresent(this::refreshIfOld));
        return remote.stream().filter(name -> listings.find(name).isEmpty()).toList();
    }

    CompletableFuture<Void> lookUp(Address address, Client client) {
        return CompletableFuture.allOf(unknownAmong(address).stream()
                .map(name -> describe(name, client))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Returns a queue's entry as the directory has it now. */
    CompletableFuture<QueueInfo> describe(Address name, Client client) {
        if (keeper == null) {
            return completedFuture(listings.find(name).orElseThrow(() -> notListed(name)).queue);
        }
        checkIsNotAskedByPeer(client);
        return fetch(keeper, name);
    }

    CompletableFuture<List<QueueInfo>> list(Client client) {
        if (keeper == null) {
            Stream<QueueInfo> own = engine.catalog.publicQueues().map(queue -> engine.catalog.describe(queue, false));
            return completedFuture(Stream.concat(own, listings.all().stream().map(listing -> listing.queue))
                    .toList());
        }
        checkIsNotAskedByPeer(client);
        String machine = keeper.name;
        return keeper.call(port -> port.admin().listPublic())
                .exceptionallyCompose(failure -> failedFuture(unanswered(failure)))
                .thenApply(queues -> queues.stream()
                        .map(queue -> Listings.entry(machine, queue))
                        .toList());
    }

    /** Passes a change on to the queue's own machine: directly if that is a peer, and otherwise by way of the directory. */
    CompletableFuture<Void> administer(
            Address name, Client client, BiFunction<PeerSession, Address, CompletableFuture<Void>> call) {
        FormatName parsed = FormatName.parse(name.name());
        PortLink link = engine.routes
                .target(parsed)
                .flatMap(target -> engine.routes.peer(target.machine()))
                .or(() -> Optional.ofNullable(client.isPeer() ? null : keeper))
                .orElseThrow(() -> engine.catalog.elsewhere(parsed));
        return link.call(port -> call.apply(port, link.spell(name)))
                .thenCompose(done -> engine.guard.serve(() ->
                        keeper == null ? Futures.done() : fetch(keeper, name).handle((entry, failure) -> null)));
    }

    /** Takes a peer's word about its own queues. An entry says where messages go, so it needs the right to receive them. */
    CompletableFuture<Void> publish(String machine, List<QueueInfo> queues, List<String> deleted, Rights rights) {
        if (keeper != null) {
            throw notTheDirectory(keeper);
        }
        List<QueueInfo> entries =
                queues.stream().map(queue -> Listings.entry(machine, queue)).toList();
        List<Address> gone = deleted.stream().map(Address::queue).toList();
        for (QueueInfo entry : entries) {
            rights.check(Right.RECEIVE, Address.queue(entry.name()));
            listings.find(Address.queue(entry.formatName())).ifPresent(old -> rights.check(Right.RECEIVE, old.path()));
        }
        gone.forEach(path -> rights.check(Right.RECEIVE, path));
        return update(change -> {
            gone.forEach(path -> listings.remove(path, change));
            entries.forEach(entry -> listings.put(entry, change));
        });
    }

    /** What was cached may have changed while the directory was away. */
    void connected(PortLink link) {
        if (link.equals(keeper)) {
            publisher.publishAll();
            engine.forwarder
                    .queues()
                    .forEach(queue -> listings.find(queue.address).ifPresent(this::refresh));
        }
    }

    private List<Address> remoteAmong(Address address) {
        if (address.kind() != Address.Kind.QUEUE || engine.catalog.hasPath(address)) {
            return List.of();
        }
        return FormatName.parseAll(address.name()).stream()
                .filter(name -> name.needsDirectory() && !engine.catalog.isHere(name))
                .map(Address::of)
                .toList();
    }

    private void refreshIfOld(Listings.Listing listing) {
        if (keeper != null && keeper.isUp() && engine.guard.steadyMs() - listing.checkedMs > FRESH_MS) {
            refresh(listing);
        }
    }

    private void refresh(Listings.Listing listing) {
        listing.checkedMs = engine.guard.steadyMs();
        var unused = fetch(requireNonNull(keeper), listing.path());
    }

    private CompletableFuture<QueueInfo> fetch(PortLink link, Address name) {
        return link.call(port -> port.admin().describe(link.spell(name)))
                .exceptionallyCompose(failure -> engine.guard.serve(() -> failedFuture(notFetched(name, failure))))
                .thenApply(queue -> Listings.entry(link.name, queue))
                .thenCompose(entry -> engine.guard
                        .serve(() -> update(change -> listings.put(entry, change)))
                        .thenApply(stored -> entry));
    }

    private MessageQueueException notFetched(Address name, Throwable failure) {
        if (!Futures.failedWith(failure, ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND)) {
            return unanswered(failure);
        }
        Futures.forget(update(change -> listings.remove(name, change)));
        return notListed(name);
    }

    private CompletableFuture<Void> update(Consumer<Change> changes) {
        Change change = new Change();
        changes.accept(change);
        return engine.storage.write(change, () -> {}, () -> {});
    }

    /** Managers that name each other as the directory would otherwise pass a question round for ever. */
    private void checkIsNotAskedByPeer(Client client) {
        if (client.isPeer()) {
            throw notTheDirectory(requireNonNull(keeper));
        }
    }

    private MessageQueueException notTheDirectory(PortLink link) {
        return ErrorCode.MQ_ERROR_NO_DS.because("'" + engine.identity().name()
                + "' keeps no directory. Its own setting is directory=" + link.name + ".");
    }

    private MessageQueueException unanswered(Throwable failure) {
        Throwable cause = Causes.of(failure);
        return cause instanceof DeniedException denied
                ? denied
                : new MessageQueueException(
                        ErrorCode.MQ_ERROR_NO_DS,
                        "The directory, peer " + requireNonNull(keeper).name + ", gives no answer. "
                                + cause.getMessage(),
                        cause);
    }

    private MessageQueueException notListed(Address name) {
        return ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because("The directory, which is "
                + (keeper == null ? "this queue manager" : "peer " + keeper.name) + ", has no public queue '" + name
                + "'. Give both machines the same directory in lanner.properties, or use a DIRECT=OS: name.");
    }
}
