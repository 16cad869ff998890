package io.lanner.spi.transfer;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A machine that a queue manager forwards messages to.
 *
 * @param hosts the names and addresses in its URL, which direct names can use for it
 * @param site the beginning of its queues' URLs, if they have any
 * @param transport opens the way there, each time that the queue manager starts
 */
public record PeerDefinition(
        String name,
        List<String> hosts,
        Optional<HttpSite> site,
        Function<TransportContext, PeerTransport> transport) {}
