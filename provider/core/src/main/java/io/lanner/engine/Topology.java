package io.lanner.engine;

import io.lanner.spi.Port;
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
public record Topology(List<Peer> peers, Map<String, String> routes, Optional<String> directory, boolean forwards) {
    public static final Topology ALONE = new Topology(List.of(), Map.of(), Optional.empty(), true);
    public static final String ANY_MACHINE = "*";

    /**
     * A queue manager that this one connects to.
     *
     * @param hosts the names and addresses in its URL, which direct names can use for it
     * @param dial makes one connection, without blocking
     */
    public record Peer(String name, List<String> hosts, Supplier<CompletableFuture<Port>> dial) {}
}
