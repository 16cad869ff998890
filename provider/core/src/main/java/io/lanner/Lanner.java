package io.lanner;

import io.lanner.api.QueueManager;
import io.lanner.client.ManagerHandle;

/** Connects to a queue manager outside an application server. */
public final class Lanner {
    private Lanner() {}

    /**
     * Returns a handle to the queue manager at a URL such as {@code embedded:DIR}. An embedded one is shared with the
     * connection factories that name it, and runs until the last of them all is closed.
     */
    public static QueueManager connect(String url) {
        return ManagerHandle.standalone(url);
    }
}
