package io.lanner.cluster.raft;

import io.lanner.support.Threads;
import java.time.Duration;

/** What a member's thread waits on between two looks at its cluster. Thread-safe. */
public final class MemberSignal {
    private static final Duration TICK = Duration.ofMillis(250);

    private boolean woken;
    private volatile boolean closing;

    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    public void close() {
        closing = true;
        wake();
    }

    public boolean isClosing() {
        return closing;
    }

    /** Waits until something has happened, and for no more than a moment. */
    public synchronized void await() {
        Threads.waitUntil(this, () -> woken || closing, TICK);
        woken = false;
    }

    /** Waits before another attempt, unless the member is closing. */
    public synchronized void pause(Duration time) {
        Threads.waitUntil(this, () -> closing, time);
    }
}
