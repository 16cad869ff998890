package io.lanner.engine;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends a queue's outages. Each selector has its own {@link FailureStreak}, since its consumers may depend on
 * something that the others do not.
 */
final class Outages {
    private static final Logger LOG = System.getLogger(Outages.class.getName());

    private final Queue queue;
    private final Map<String, FailureStreak> streaks = new HashMap<>();

    /** The streaks that are outages. */
    private final List<FailureStreak> outages = new ArrayList<>(0);

    /** Until it has, failures from before the last start count too, so that an outage goes on across a restart. */
    private boolean hasSucceeded;

    Outages(Queue queue) {
        this.queue = queue;
    }

    boolean isAnyOn() {
        return !outages.isEmpty();
    }

    boolean isOn(String selector) {
        FailureStreak streak = streakOf(selector);
        return streak != null && streak.isOutage();
    }

    @Nullable
    FailureStreak streakOf(String selector) {
        return streaks.isEmpty() ? null : streaks.get(selector);
    }

    /** Returns when the next pause ends, so that the queue must look at its waiting readers again. */
    long nextPauseEndMs(long nowMs) {
        long endMs = Long.MAX_VALUE;
        for (FailureStreak outage : outages) {
            endMs = outage.isPausing(nowMs) ? Math.min(endMs, outage.pauseEndMs()) : endMs;
        }
        return endMs;
    }

    /** Hears of a failed delivery of a message that stays in the queue, once that is among its strikes. */
    void failed(Entry entry, long nowMs) {
        String selector = entry.selector();
        FailureStreak streak = streaks.computeIfAbsent(selector, missing -> new FailureStreak());
        if (!streak.failed(entry, hasSucceeded || streak.has(entry) ? 1 : entry.strikes, nowMs)) {
            return;
        }
        outages.add(streak);
        // The shared pause takes the place of each message's own.
        for (Entry resting : queue.retries.entries()) {
            if (streak.has(resting)) {
                queue.backlog.add(queue.retries.remove(resting));
            }
        }
        LOG.log(
                Level.WARNING,
                "Every delivery from queue " + queue.address + (selector.isEmpty() ? "" : " to one selector")
                        + " is failing. Until one succeeds, failed messages are retried one at a time, with longer and longer pauses.");
    }

    void succeeded(Entry entry) {
        hasSucceeded = true;
        if (!streaks.isEmpty()) {
            end(entry.selector(), "delivered a message");
        }
    }

    void left(Entry entry) {
        if (entry.strikes == 0) {
            return;
        }
        List<String> emptied = new ArrayList<>(0);
        streaks.forEach((selector, streak) -> {
            streak.left(entry);
            if (streak.isEmpty()) {
                emptied.add(selector);
            }
        });
        emptied.forEach(selector -> end(selector, "has no failed message left"));
    }

    private void end(String selector, String why) {
        FailureStreak streak = streaks.remove(selector);
        if (streak == null) {
            return;
        }
        streak.forEachWaiting(place -> queue.filters.offer(selector, place));
        if (outages.remove(streak)) {
            LOG.log(Level.INFO, "Queue " + queue.address + " " + why + ", and is back to full speed.");
        }
    }
}
