package io.lanner.net.flow;

import io.lanner.net.transport.EventLoops;
import io.lanner.support.Threads;

/** Makes senders wait while too much is unanswered, so that their messages do not fill the heap. Thread-safe. */
public final class SendWindow {
    private static final int MAX_BYTES = 16 << 20;

    private long bytes;
    private int largeUnanswered;
    private boolean connected;

    /** Takes room for a message. Whoever has it gives it back at the latest when the URL's timeout has passed. */
    public synchronized void acquire(long size) {
        if (bytes >= MAX_BYTES && !EventLoops.isLoopThread()) {
            Threads.waitUntil(this, () -> bytes < MAX_BYTES);
        }
        bytes += size;
    }

    public synchronized void release(long size) {
        if (bytes >= MAX_BYTES) {
            notifyAll();
        }
        bytes -= size;
    }

    /**
     * Takes the place of the one large message that may be unanswered. It keeps no smaller one waiting.
     * Without a connection none waits here, or their timeouts would run one after another.
     */
    public synchronized void acquireLarge() {
        Threads.waitUntil(this, () -> largeUnanswered == 0 || !connected);
        largeUnanswered++;
    }

    public synchronized void setConnected(boolean now) {
        connected = now;
        notifyAll();
    }

    public synchronized void releaseLarge() {
        largeUnanswered--;
        notifyAll();
    }
}
