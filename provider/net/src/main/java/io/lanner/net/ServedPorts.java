package io.lanner.net;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.RemoteClient;
import java.util.HashMap;
import java.util.Map;

/** The ports of one connection, and the bounds on them. A port opens with the first call that names it. Its {@link Service}'s loop owns it. */
final class ServedPorts {
    static final int MAX_PORTS = 10_000;
    static final int MAX_READERS = 250_000;

    private static final class Served {
        final RemoteClient.PipelinedSession port;
        int readers;

        Served(RemoteClient.PipelinedSession port) {
            this.port = port;
        }
    }

    private final RemoteClient guest;
    private final Map<Long, Served> ports = new HashMap<>();
    private int readers;

    ServedPorts(RemoteClient guest) {
        this.guest = guest;
    }

    /** Returns the port to call, unless the call would pass a bound. */
    RemoteClient.PipelinedSession portFor(long id, Operation<?> operation) {
        if (opensReader(operation) && readers >= MAX_READERS) {
            throw tooMany(MAX_READERS, "consumers, cursors and pending reads");
        }
        Served served = ports.get(id);
        if (served == null) {
            if (ports.size() >= MAX_PORTS && operation != Operations.CLOSE) {
                throw tooMany(MAX_PORTS, "connections, contexts and queue manager handles");
            }
            served = new Served(guest.connect());
            ports.put(id, served);
        }
        return served.port;
    }

    /** Counts what a call that has succeeded opened or closed. */
    void served(long id, Operation<?> operation) {
        if (opensReader(operation)) {
            count(id, 1);
        } else if (operation == Operations.CLOSE_READER) {
            count(id, -1);
        } else if (operation == Operations.CLOSE) {
            readers -= requireNonNull(ports.remove(id)).readers;
        }
    }

    private void count(long id, int change) {
        Served served = ports.get(id);
        if (served != null) {
            served.readers += change;
            readers += change;
        }
    }

    private static boolean opensReader(Operation<?> operation) {
        return operation == Operations.OPEN_READER || operation == Operations.COPY_READER;
    }

    private static MessageQueueException tooMany(int limit, String what) {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "This client has its limit of " + limit + " open " + what + ". Close those that are no longer used.");
    }
}
