package io.lanner.net;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Numbers a link's calls that must not be applied twice, and knows which have no answer yet. Its link's loop owns it. */
final class Tickets {
    /** In the order of their tickets. */
    private final Set<TicketedRequest> open = new LinkedHashSet<>();

    private long next = 1;
    private long settledBelow = 1;

    long issue(TicketedRequest request, Connection connection) {
        settle(connection);
        open.add(request);
        return next++;
    }

    void drop(TicketedRequest request) {
        open.remove(request);
    }

    /** Tells the manager which receipts it can drop, if there are more than it has been told of. */
    void settle(Connection connection) {
        long below = open.isEmpty() ? next : open.iterator().next().ticket();
        if (below > settledBelow) {
            settledBelow = below;
            connection.settle(below);
        }
    }

    /** Ends every doubt by a new connection's receipts. What is to be sent again keeps its place among the held requests. */
    void resolve(Connection connection, HeldRequests held) {
        Set<Long> receipts = new HashSet<>(connection.receipts());
        Map<PortState, Long> lastApplied = new HashMap<>();
        for (TicketedRequest request : open) {
            if (receipts.contains(request.ticket())) {
                lastApplied.put(request.port, request.ticket());
            }
        }
        for (TicketedRequest request : List.copyOf(open)) {
            long ticket = request.ticket();
            request.resolve(
                    connection.manager(),
                    receipts.contains(ticket),
                    ticket < lastApplied.getOrDefault(request.port, 0L));
            if (request.result.isDone()) {
                held.remove(request);
            }
        }
        // The last settlement may have been lost too.
        settledBelow = 1;
        settle(connection);
    }
}
