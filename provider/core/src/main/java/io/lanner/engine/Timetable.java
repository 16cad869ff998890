package io.lanner.engine;

/** Does what falls due in a queue: delivery delays, retries, probes and expiry. Each queue has at most one alarm. */
final class Timetable {
    /** A sweep reads the whole backlog. A message that expires between two is still never delivered. */
    private static final long SWEEP_INTERVAL_MS = 1000;

    private final Engine engine;

    Timetable(Engine engine) {
        this.engine = engine;
    }

    /** Lets in the messages whose time has come, and tells whether there were any. */
    boolean admitDue(Queue queue, long nowMs) {
        boolean any = false;
        for (; queue.delayed.nextDueMs() <= nowMs; any = true) {
            queue.backlog.add(queue.delayed.takeDue());
        }
        for (; queue.retries.nextDueMs() <= nowMs; any = true) {
            queue.outage.retry(queue.retries.takeDue());
        }
        return any;
    }

    void setAlarm(Queue queue, long nowMs) {
        long messageDueMs = Math.min(queue.delayed.nextDueMs(), queue.retries.nextDueMs());
        long dueMs = Math.min(messageDueMs, Math.min(sweepDueMs(queue), queue.outage.nextProbeMs(nowMs)));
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
