package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.Names;
import io.lanner.spi.message.Address;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The link to another Lanner: one connection, which is a port of that queue manager. */
final class PortLink extends Link {
    /** A port of the peer's, which has been greeted. */
    record Connection(PeerSession port, Identity peer) {}

    private final Topology.Peer peer;

    /** The connection, or the attempt at one. */
    private @Nullable CompletableFuture<Connection> attempt;

    private @Nullable Connection connection;

    PortLink(Engine engine, Topology.Peer peer) {
        super(engine, peer.name(), peer.hosts());
        this.peer = peer;
    }

    @Override
    boolean isUp() {
        return connection != null;
    }

    @Override
    void tryToReach() {
        var unused = connect();
    }

    /** The peer tells a flight that it has answered from a new one, so each attempt is the same. */
    @Override
    Passage passage(Flight flight, boolean restored) {
        return () -> {
            Connection current = requireNonNull(connection);
            Packing packing = new Packing(
                    engine,
                    flight,
                    queue -> spell(queue.address).name(),
                    current.peer().maxMessageBytes());
            return CompletableFuture.supplyAsync(packing::pack, guard::elsewhere)
                    .thenCompose(current.port()::transfer);
        };
    }

    /** Makes a call outside the guard. If there is no connection, it makes one attempt at it first. */
    <T> CompletableFuture<T> call(Function<PeerSession, CompletableFuture<T>> call) {
        CompletableFuture<Connection> connected = connect();
        return guard.released().thenCompose(released -> connected).thenCompose(current -> call.apply(current.port()));
    }

    /** Returns a name as the peer understands it, whatever it calls itself. */
    Address spell(Address queue) {
        FormatName parsed = FormatName.parse(queue.name());
        return parsed.hasMachineName() && Names.isSame(parsed.location(), name)
                ? new Address(Address.Kind.QUEUE, parsed.asLocalPath().toString())
                : queue;
    }

    private CompletableFuture<Connection> connect() {
        if (attempt != null) {
            return attempt;
        }
        CompletableFuture<Connection> started =
                guard.released().thenCompose(released -> peer.dial().get()).thenCompose(this::greet);
        attempt = started;
        var unused = started.whenComplete((made, failure) -> guard.run(() -> {
            if (failure == null) {
                up(made);
            } else {
                down(failure);
            }
        }));
        return started;
    }

    private CompletableFuture<Connection> greet(PeerSession port) {
        return port.greet(engine.identity())
                .thenApply(identity -> new Connection(port, checkIsExpected(identity)))
                .whenComplete((made, failure) -> {
                    if (failure != null) {
                        port.close();
                    }
                });
    }

    /** A URL with the wrong host or port must not deliver one machine's messages to another's queues. */
    private Identity checkIsExpected(Identity reached) {
        boolean isThis = reached.incarnation().equals(engine.identity().incarnation());
        if (isThis || (reached.hasName() && !Names.isSame(reached.name(), name))) {
            throw ErrorCode.MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE.because("Its URL leads to "
                    + (isThis ? "this very queue manager" : "the queue manager '" + reached.name() + "'")
                    + ". Correct peer." + name + ".url in lanner.properties.");
        }
        return reached;
    }

    private void up(Connection made) {
        connection = made;
        reached();
        var unused = guard.released()
                .thenCompose(released -> made.port().watch())
                .whenComplete((nothing, failure) -> guard.run(() -> down(failure)));
        heard(made, made.peer());
        engine.routes.reached(name, made.peer().id());
        engine.directory.connected(this);
        engine.forwarder.wake(this);
    }

    /** Greeting again and again lets both ends tell a clone from a restart. */
    private void heard(Connection made, Identity identity) {
        engine.clones.heard(identity);
        guard.after(Clones.GREETING_INTERVAL_MS, () -> {
            if (made.equals(connection)) {
                var unused = call(port -> port.greet(engine.identity()))
                        .thenAccept(again -> guard.run(() -> heard(made, again)));
            }
        });
    }

    /** Ends each attempt once: it fails, or its connection is lost. */
    private void down(Throwable failure) {
        if (connection != null) {
            guard.afterwards(connection.port()::close);
        }
        attempt = null;
        connection = null;
        lost(failure);
    }
}
