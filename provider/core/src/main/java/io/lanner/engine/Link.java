package io.lanner.engine;

import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.support.Backoff;
import io.lanner.support.Causes;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The way to one peer. It is tried again, with growing pauses, whenever it is lost. */
abstract sealed class Link permits PortLink, SrmpLink {
    private static final Logger LOG = System.getLogger(Link.class.getName());
    private static final long FIRST_PAUSE_MS = 50;
    private static final long MAX_PAUSE_MS = 5000;

    /** One flight's crossing. */
    interface Passage {
        /** Returns the messages that were not taken. After a failure the flight is still in transit, and is attempted again. */
        CompletableFuture<List<TransferBatch.Rejection>> attempt();

        /** Tells whether the last attempt got further than those before it, although it failed. */
        default boolean hasAdvanced() {
            return false;
        }

        /** Hears that its answer has been stored. */
        default void landed() {}
    }

    final String name;
    final Engine engine;
    final Guard guard;

    private final List<String> hosts;
    private final Backoff pauses = new Backoff(FIRST_PAUSE_MS, MAX_PAUSE_MS);
    private boolean staysUp;
    private boolean retryScheduled;
    private String problem = "";

    Link(Engine engine, String name, List<String> hosts) {
        this.name = name;
        this.engine = engine;
        this.guard = engine.guard;
        this.hosts = hosts;
    }

    abstract boolean isUp();

    /** Makes one attempt to reach the peer, unless it is up or one is under way. */
    abstract void tryToReach();

    /** Takes a flight, and whether an earlier run of this queue manager may have transmitted it. */
    abstract Passage passage(Flight flight, boolean restored);

    /** Connects now, and from now on. */
    final void keepUp() {
        staysUp = true;
        hurry();
    }

    /** Cuts a pause short, as there is reason to think that the peer is back. */
    final void hurry() {
        if (staysUp) {
            tryToReach();
        }
    }

    final String problem() {
        return problem.isEmpty() ? "There is no connection to peer " + name + " yet." : problem;
    }

    final PeerInfo describe() {
        return new PeerInfo(name, hosts, isUp() ? "" : problem());
    }

    final boolean isKnownAs(String host) {
        return hosts.stream().anyMatch(host::equalsIgnoreCase);
    }

    final void reached() {
        LOG.log(staysUp ? Level.INFO : Level.DEBUG, "Connected to peer " + name + ".");
        problem = "";
        pauses.reset();
    }

    final void lost(Throwable failure) {
        String now =
                "Peer " + name + " cannot be reached. " + Causes.of(failure).getMessage();
        if (staysUp && !now.equals(problem)) {
            LOG.log(Level.WARNING, now);
        }
        problem = now;
        if (staysUp && !retryScheduled) {
            retryScheduled = true;
            guard.after(pauses.nextMs(), () -> {
                retryScheduled = false;
                hurry();
            });
        }
    }
}
