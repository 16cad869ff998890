package io.lanner.support;

/** The engine's time. Tests pass in one that they move by hand. */
public interface Clock {
    /** A task that has been scheduled. */
    interface Alarm {
        void cancel();
    }

    /** Returns the wall clock's time, which can step either way. */
    long nowMs();

    /** Returns the time since some fixed moment, which never steps. Alarms go by it. */
    long elapsedMs();

    /** Runs a task later, and never within this call. */
    Alarm after(long delayMs, Runnable task);
}
