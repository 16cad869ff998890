package io.lanner.engine;

import io.lanner.support.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The group that a reader keeps from others after its message is settled, since its consumer may still be at work on that.
 * One that a pool has put away looks the same as one that is slow, and never closes, so there is a time limit.
 */
final class KeptGroup {
    /** As long as a branch without a timeout outlives its connection. */
    private static final long LIMIT_MS = 300_000;

    private final Queue queue;

    /** 0 for none. */
    private long group;

    private long sinceMs;

    /** It outlasts a group, so that a busy consumer does not set one for each message. */
    private Clock.@Nullable Alarm alarm;

    KeptGroup(Queue queue) {
        this.queue = queue;
    }

    /** Keeps the group of a message that was just taken, and runs a task if that ends because the time is up. */
    void keep(long id, Guard guard, Runnable timedOut) {
        queue.groups.keep(id);
        group = id;
        sinceMs = guard.steadyMs();
        if (alarm == null) {
            check(guard, timedOut);
        }
    }

    /** Tells whether there was one. */
    boolean letGo() {
        if (group == 0) {
            return false;
        }
        queue.groups.letGo(group);
        group = 0;
        return true;
    }

    boolean isKeptSince(long beforeMs) {
        return group != 0 && sinceMs <= beforeMs;
    }

    void close() {
        if (alarm != null) {
            alarm.cancel();
        }
    }

    private void check(Guard guard, Runnable timedOut) {
        long leftMs = sinceMs + LIMIT_MS - guard.steadyMs();
        alarm = group != 0 && leftMs > 0 ? guard.after(leftMs, () -> check(guard, timedOut)) : null;
        if (alarm == null && letGo()) {
            timedOut.run();
        }
    }
}
