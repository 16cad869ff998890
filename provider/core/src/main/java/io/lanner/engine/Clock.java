package io.lanner.engine;

/** The engine's time. Tests pass in one that they move by hand. */
public interface Clock {
    /** A task that has been scheduled. */
    interface Alarm {
        void cancel();
    }

    long nowMs();

    /** Runs a task later, and never within this call. */
    Alarm after(long delayMs, Runnable task);
}
