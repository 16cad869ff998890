package io.lanner.engine.outbound;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Names;
import io.lanner.spi.transfer.PeerDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The links to all peers, by their names in any letter case. */
public final class Links {
    private final Map<String, Link> links = new TreeMap<>(Names.ORDER);

    public Links(List<PeerDefinition> peers, LocalContext context, CloneDetector clones) {
        try {
            peers.forEach(peer -> links.put(peer.name(), new Link(peer, context, clones)));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    public Collection<Link> all() {
        return links.values();
    }

    Link get(String peer) {
        return requireNonNull(links.get(peer));
    }

    /** Finds a peer that can be asked things, as the directory is. */
    public Optional<Link> findWithSessions(String peer) {
        return Optional.ofNullable(links.get(peer))
                .filter(link -> link.transport().traits().hasSessions());
    }

    public void close() {
        links.values().forEach(link -> link.transport().close());
    }
}
