package io.lanner.engine.catalog;

import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.PeerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The other queue managers that one knows. Names are in any letter case.
 *
 * @param routes for each machine that is reached by way of a peer, or for {@link #ANY_MACHINE}, that peer
 * @param directory the peer that keeps public queues' entries, unless this manager does
 * @param forwards false to hold every outgoing message, and connect only to ask the directory
 * @param site the beginning of the URLs that this manager's own queues have, if they have any
 */
public record Topology(
        List<PeerDefinition> peers,
        Map<String, String> routes,
        Optional<String> directory,
        boolean forwards,
        Optional<HttpSite> site) {
    public static final Topology ALONE = new Topology(List.of(), Map.of(), Optional.empty(), true, Optional.empty());
    public static final String ANY_MACHINE = "*";
}
