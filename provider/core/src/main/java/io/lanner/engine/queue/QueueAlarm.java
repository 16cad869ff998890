package io.lanner.engine.queue;

import io.lanner.support.Clock;
import org.jspecify.annotations.Nullable;

/** A queue's one alarm, and when its backlog may next be swept for expired messages. */
public final class QueueAlarm {
    private Clock.@Nullable Alarm alarm;
    private long dueMs = Long.MAX_VALUE;
    private long nextSweepMs;

    public boolean isLaterThan(long timeMs) {
        return dueMs > timeMs;
    }

    /** Takes an alarm that has been scheduled for a time, in place of the last. */
    public void set(long timeMs, Clock.Alarm scheduled) {
        cancel();
        dueMs = timeMs;
        alarm = scheduled;
    }

    public void cancel() {
        if (alarm != null) {
            alarm.cancel();
        }
        fired();
    }

    public void fired() {
        dueMs = Long.MAX_VALUE;
    }

    public long nextSweepMs() {
        return nextSweepMs;
    }

    public void sweepNoSoonerThan(long timeMs) {
        nextSweepMs = timeMs;
    }
}
