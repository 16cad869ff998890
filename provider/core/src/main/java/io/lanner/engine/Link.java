package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.spi.Address;
import io.lanner.spi.Identity;
import io.lanner.spi.PeerInfo;
import io.lanner.spi.Port;
import io.lanner.support.Causes;
import io.lanner.support.Pauses;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to one peer. It is made again, with growing pauses, whenever it is lost. */
final class Link {
    private static final Logger LOG = System.getLogger(Link.class.getName());
    private static final long FIRST_PAUSE_MS = 50;
    private static final long MAX_PAUSE_MS = 5000;

    /** A port of the peer's, which has been greeted. */
    record Connection(Port port, Identity peer) {}

    final String name;

    private final Engine engine;
    private final Guard guard;
    private final Topology.Peer peer;

    /** The connection, or the attempt at one. */
    private @Nullable CompletableFuture<Connection> attempt;

    private @Nullable Connection connection;
    private boolean staysUp;
    private boolean retryScheduled;
    private final Pauses pauses = new Pauses(FIRST_PAUSE_MS, MAX_PAUSE_MS);
    private String problem = "";

    Link(Engine engine, Topology.Peer peer) {
        this.name = peer.name();
        this.engine = engine;
        this.guard = engine.guard;
        this.peer = peer;
    }

    /** Connects now, and from now on. */
    void keepUp() {
        staysUp = true;
        hurry();
    }

    /** Cuts a pause short, as there is reason to think that the peer is back. */
    void hurry() {
        if (staysUp) {
            var unused = connect();
        }
    }

    @Nullable
    Connection connection() {
        return connection;
    }

    String problem() {
        return problem.isEmpty() ? "There is no connection to peer " + name + " yet." : problem;
    }

    PeerInfo describe() {
        return new PeerInfo(name, peer.hosts(), connection == null ? problem() : "");
    }

    boolean isKnownAs(String host) {
        return peer.hosts().stream().anyMatch(host::equalsIgnoreCase);
    }

    /** Makes a call outside the guard. If there is no connection, it makes one attempt at it first. */
    <T> CompletableFuture<T> call(Function<Port, CompletableFuture<T>> call) {
        CompletableFuture<Connection> connected = connect();
        return guard.released().thenCompose(released -> connected).thenCompose(current -> call.apply(current.port()));
    }

    /** Returns a name as the peer understands it, whatever it calls itself. */
    Address spell(Address queue) {
        FormatName parsed = FormatName.parse(queue.name());
        return parsed.hasMachineName() && parsed.location().equalsIgnoreCase(name)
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

    private CompletableFuture<Connection> greet(Port port) {
        return port.peers()
                .greet(engine.identity())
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
        if (isThis || (reached.hasName() && !reached.name().equalsIgnoreCase(name))) {
            throw ErrorCode.MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE.because("Its URL leads to "
                    + (isThis ? "this very queue manager" : "the queue manager '" + reached.name() + "'")
                    + ". Correct peer." + name + ".url in lanner.properties.");
        }
        return reached;
    }

    private void up(Connection made) {
        LOG.log(staysUp ? Level.INFO : Level.DEBUG, "Connected to peer " + name + ".");
        connection = made;
        problem = "";
        pauses.reset();
        var unused = guard.released()
                .thenCompose(released -> made.port().watch())
                .whenComplete((nothing, failure) -> guard.run(() -> down(failure)));
        heard(made, made.peer());
        engine.forwarder.connected(this, made.peer());
    }

    /** Greeting again and again lets both ends tell a clone from a restart. */
    private void heard(Connection made, Identity identity) {
        engine.clones.heard(identity);
        guard.after(Clones.GREETING_INTERVAL_MS, () -> {
            if (made.equals(connection)) {
                var unused = call(port -> port.peers().greet(engine.identity()))
                        .thenAccept(again -> guard.run(() -> heard(made, again)));
            }
        });
    }

    /** Ends each attempt once: it fails, or its connection is lost. */
    private void down(Throwable failure) {
        Connection lost = connection;
        if (lost != null) {
            guard.afterwards(lost.port()::close);
        }
        attempt = null;
        connection = null;
        String now =
                "Peer " + name + " cannot be reached. " + Causes.of(failure).getMessage();
        if (staysUp && !now.equals(problem)) {
            LOG.log(Level.WARNING, now);
        }
        problem = now;
        retryLater();
    }

    private void retryLater() {
        if (staysUp && !retryScheduled) {
            retryScheduled = true;
            guard.after(pauses.nextMs(), () -> {
                retryScheduled = false;
                hurry();
            });
        }
    }
}
