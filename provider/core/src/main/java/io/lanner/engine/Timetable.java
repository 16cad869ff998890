package io.lanner.engine;

/** Does what falls due in a queue: delivery delays, retries, the ends of pauses, and expiry. Each queue has at most one alarm. */
final class Timetable {
    /** A sweep reads the whole backlog. A message that expires between two is still never delivered. */
    private static final long SWEEP_INTERVAL_MS = 1000;

    private final Engine engine;

    Timetable(Engine engine) {
        this.engine = engine;
    }

    /** Lets in the messages whose time has come, and tells whether there were any. The time is 0 for a queue with no timers. */
    boolean admitDue(Queue queue, long nowMs) {
        boolean any = false;
        if (nowMs != 0) {
            for (Schedule schedule : queue.schedules()) {
                for (; schedule.nextDueMs() <= nowMs; any = true) {
                    queue.backlog.add(schedule.takeDue());
                }
            }
        }
        return any;
    }

    void setAlarm(Queue queue, long nowMs) {
        long dueMs = Math.min(sweepDueMs(queue), queue.outages.nextPauseEndMs(nowMs));
        for (Schedule schedule : queue.schedules()) {
            dueMs = Math.min(dueMs, schedule.nextDueMs());
        }
        if (dueMs < queue.alarmMs && !queue.parent.deleted) {
            cancelAlarm(queue);
            queue.alarmMs = dueMs;
            queue.alarm = engine.guard.after(dueMs - nowMs, () -> onAlarm(queue));
        }
    }

    void cancelAlarm(Queue queue) {
        if (queue.alarm != null) {
            queue.alarm.cancel();
        }
        queue.alarmMs = Long.MAX_VALUE;
    }

    private void onAlarm(Queue queue) {
        queue.alarmMs = Long.MAX_VALUE;
        long nowMs = engine.guard.steadyMs();
        admitDue(queue, nowMs);
        if (sweepDueMs(queue) <= nowMs) {
            // The next sweep is set when this one's removals are written, so a long backlog is swept at the log's pace.
            queue.nextSweepMs = Long.MAX_VALUE;
            engine.discards.sweep(queue, nowMs, more -> {
                queue.nextSweepMs = more ? 0 : nowMs + SWEEP_INTERVAL_MS;
                engine.dispatcher.dispatch(queue);
            });
        }
        engine.dispatcher.dispatch(queue);
    }

    private static long sweepDueMs(Queue queue) {
        return Math.max(queue.backlog.earliestExpiration(), queue.nextSweepMs);
    }
}
