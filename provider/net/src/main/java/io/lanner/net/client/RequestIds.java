package io.lanner.net.client;

import io.lanner.net.dial.Connection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Numbers a client's calls that must not be applied twice, and knows which have no answer yet. Its client's loop owns
 * it.
 */
final class RequestIds {
    /** In the order of their request ids. */
    private final Set<NumberedRequest> open = new LinkedHashSet<>();

    private long next = 1;
    private long settledBelow = 1;

    long issue(NumberedRequest request, Connection connection) {
        settle(connection);
        open.add(request);
        return next++;
    }

    void drop(NumberedRequest request) {
        open.remove(request);
    }

    /** Returns the size of the messages that are sent outside transactions, and have no answer yet. */
    long unansweredBytes() {
        return open.stream()
                .mapToLong(request -> request instanceof SendRequest send ? send.message.size() : 0)
                .sum();
    }

    /** Tells the manager which applied requests it can forget, if there are more than it has been told of. */
    void settle(Connection connection) {
        long below = open.isEmpty() ? next : open.iterator().next().requestId();
        if (below > settledBelow) {
            settledBelow = below;
            connection.settle(below);
        }
    }

    /**
     * Ends every doubt by a new connection's applied requests. What is to be sent again keeps its place among the held
     * requests.
     */
    void resolve(Connection connection, HeldRequests held) {
        Set<Long> appliedRequests = new HashSet<>(connection.appliedRequests());
        Map<SessionState, Long> lastApplied = new HashMap<>();
        for (NumberedRequest request : open) {
            if (appliedRequests.contains(request.requestId())) {
                lastApplied.put(request.session, request.requestId());
            }
        }
        for (NumberedRequest request : List.copyOf(open)) {
            long requestId = request.requestId();
            request.resolve(
                    connection.manager(),
                    appliedRequests.contains(requestId),
                    requestId < lastApplied.getOrDefault(request.session, 0L));
            if (request.result.isDone()) {
                held.remove(request);
            }
        }
        // The last settlement may have been lost too.
        settledBelow = 1;
        settle(connection);
    }
}
