package io.lanner.engine.delivery;

import io.lanner.engine.queue.Queue;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.EngineLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Does what falls due in a queue: delivery delays, retries, the ends of pauses, and expiry. */
public final class QueueTimers {
    /** A sweep reads the whole backlog. A message that expires between two is still never delivered. */
    private static final long SWEEP_INTERVAL_MS = 1000;

    private final EngineLock lock;
    private final EngineClock clock;
    private final Supplier<Discarder> discarder;
    private final Consumer<Queue> dispatch;

    public QueueTimers(EngineLock lock, EngineClock clock, Supplier<Discarder> discarder, Consumer<Queue> dispatch) {
        this.lock = lock;
        this.clock = clock;
        this.discarder = discarder;
        this.dispatch = dispatch;
    }

    /** Returns the time, or 0 if nothing in a queue depends on it. Reading the clock is a good part of what a message costs. */
    long nowFor(Queue queue) {
        return queue.entries().hasTimers() ? clock.steadyMs() : 0;
    }

    void setAlarm(Queue queue, long nowMs) {
        long dueMs = Math.min(sweepDueMs(queue), queue.entries().nextDueMs(nowMs));
        if (queue.alarm().isLaterThan(dueMs) && !queue.isDeleted()) {
            queue.alarm().set(dueMs, lock.scheduleLocked(dueMs - nowMs, () -> onAlarm(queue)));
        }
    }

    private void onAlarm(Queue queue) {
        queue.alarm().fired();
        long nowMs = clock.steadyMs();
        queue.entries().releaseDue(nowMs);
        if (sweepDueMs(queue) <= nowMs) {
            // The next sweep is set when this one's removals are written, so a long backlog is swept at the log's pace.
            queue.alarm().sweepNoSoonerThan(Long.MAX_VALUE);
            discarder.get().sweep(queue, nowMs, more -> {
                queue.alarm().sweepNoSoonerThan(more ? 0 : nowMs + SWEEP_INTERVAL_MS);
                dispatch.accept(queue);
            });
        }
        dispatch.accept(queue);
    }

    private static long sweepDueMs(Queue queue) {
        return Math.max(queue.entries().earliestExpiration(), queue.alarm().nextSweepMs());
    }
}
