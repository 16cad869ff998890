package io.lanner.net.server;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.wire.Operation;
import io.lanner.net.wire.Operations;
import io.lanner.spi.session.RemoteClient;
import java.util.HashMap;
import java.util.Map;

/**
 * The sessions of one connection, and the bounds on them. A session opens with the first call that names it. Its
 * {@link ServerConnection}'s loop owns it.
 */
final class ServedSessions {
    static final int MAX_SESSIONS = 10_000;
    static final int MAX_READERS = 250_000;

    private static final class Served {
        final RemoteClient.PipelinedSession session;
        int readers;

        Served(RemoteClient.PipelinedSession session) {
            this.session = session;
        }
    }

    private final RemoteClient client;
    private final String description;
    private final Map<Long, Served> sessions = new HashMap<>();
    private int readers;

    ServedSessions(RemoteClient client, String description) {
        this.client = client;
        this.description = description;
    }

    /** Returns the session to call, unless the call would pass a bound. */
    RemoteClient.PipelinedSession sessionFor(long id, Operation<?> operation) {
        if (opensReader(operation) && readers >= MAX_READERS) {
            throw tooMany(MAX_READERS, "consumers, cursors and pending reads");
        }
        Served served = sessions.get(id);
        if (served == null) {
            // The session 0 is for the client's own calls, and none of an application's.
            int open = sessions.size() - (sessions.containsKey(0L) ? 1 : 0);
            if (open >= MAX_SESSIONS && id != 0 && operation != Operations.CLOSE) {
                throw tooMany(MAX_SESSIONS, "connections, contexts and queue manager handles");
            }
            served = new Served(client.connect(id, description));
            sessions.put(id, served);
        }
        return served.session;
    }

    /** Counts what a call that has succeeded opened or closed. */
    void served(long id, Operation<?> operation) {
        if (opensReader(operation)) {
            count(id, 1);
        } else if (operation == Operations.CLOSE_READER) {
            count(id, -1);
        } else if (operation == Operations.CLOSE) {
            Served closed = sessions.remove(id);
            readers -= closed == null ? 0 : closed.readers;
        } else if (operation == Operations.RESTORED) {
            client.restored();
        }
    }

    private void count(long id, int change) {
        Served served = sessions.get(id);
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
