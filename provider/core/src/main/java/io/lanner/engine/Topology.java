package io.lanner.engine;

import io.lanner.api.QueueKind;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.SrmpPeer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The other queue managers that one knows. Names are in any letter case.
 *
 * @param routes for each machine that is reached by way of a peer, or for {@link #ANY_MACHINE}, that peer
 * @param directory the peer that keeps public queues' entries, unless this manager does
 * @param forwards false to hold every outgoing message, and connect only to ask the directory
 */
public record Topology(
        List<Peer> peers, Map<String, String> routes, Optional<String> directory, boolean forwards, Srmp srmp) {
    public static final Topology ALONE = new Topology(List.of(), Map.of(), Optional.empty(), true, Srmp.NONE);
    public static final String ANY_MACHINE = "*";
    public static final String ANY_QUEUE = "*";

    /**
     * A queue manager that this one connects to.
     *
     * @param hosts the names and addresses in its URL, which direct names can use for it
     * @param dial makes one connection, without blocking
     */
    public record Peer(String name, List<String> hosts, Supplier<CompletableFuture<PeerSession>> dial) {}

    /**
     * The machines that this one posts to.
     *
     * @param site where they can post to this one, if it listens
     */
    public record Srmp(Optional<HttpSite> site, List<HttpPeer> peers) {
        public static final Srmp NONE = new Srmp(Optional.empty(), List.of());
    }

    /**
     * A machine that is reached by SRMP.
     *
     * @param kinds of its queues, by their names in any letter case or by {@link #ANY_QUEUE}, as far as they are known
     */
    public record HttpPeer(String name, HttpSite site, Map<String, QueueKind> kinds, SrmpPeer port) {}
}
