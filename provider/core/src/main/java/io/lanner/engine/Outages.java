package io.lanner.engine;

import io.lanner.support.SortedTable;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a queue's consumers are in an {@link Outage}: when several messages keep failing with no success between. Each
 * selector is judged by itself, since its consumers may depend on something that the others do not.
 */
final class Outages {
    private static final Logger LOG = System.getLogger(Outages.class.getName());

    private static final int SEVERAL_MESSAGES = 3;

    /** Rolling a batch back once or twice is no outage. */
    private static final int KEEPS_FAILING = 3;

    private static final int FAILURES = 0;

    /** What has failed for one selector since its last success, counting only the messages that are still in the queue. */
    private static final class Streak {
        final String selector;
        int failed;
        int keepFailing;

        Streak(String selector) {
            this.selector = selector;
        }

        void count(long failures, int messages) {
            failed += messages;
            keepFailing += failures >= KEEPS_FAILING ? messages : 0;
        }
    }

    private final Queue queue;
    private final Map<String, Streak> streaks = new HashMap<>();
    private final Map<String, Outage> outages = new HashMap<>();

    /** For each failed message's id, the streak that it last failed in, which may be over, and how often. */
    private final SortedTable<Streak> failed = new SortedTable<>(1);

    Outages(Queue queue) {
        this.queue = queue;
    }

    boolean isAnyOn() {
        return !outages.isEmpty();
    }

    @Nullable
    Outage of(String selector) {
        return outages.isEmpty() ? null : outages.get(selector);
    }

    /** Returns when the next pause ends, so that the queue must look at its waiting readers again. */
    long nextPauseEndMs(long nowMs) {
        long endMs = Long.MAX_VALUE;
        for (Outage outage : outages.values()) {
            endMs = outage.isPausing(nowMs) ? Math.min(endMs, outage.pauseEndMs()) : endMs;
        }
        return endMs;
    }

    /** Hears of a failed delivery of a message that stays in the queue, once that is among its strikes. */
    void failed(Entry entry, long nowMs) {
        Streak streak = streaks.computeIfAbsent(entry.selector(), Streak::new);
        // One with no row failed before the last start if at all, so a restart in an outage costs each message one more
        // delivery at most.
        long failures = entry.strikes;
        Streak previous = null;
        if (failed.find(entry.id)) {
            previous = uncount();
            failures = streak.equals(previous) ? failed.get(FAILURES) + 1 : 1;
        }
        failed.insert(entry.id);
        failed.set(FAILURES, failures);
        failed.attach(streak);
        streak.count(failures, 1);
        endIfEmpty(previous);
        if (streak.keepFailing >= SEVERAL_MESSAGES && !outages.containsKey(streak.selector)) {
            begin(streak, nowMs);
        }
    }

    void succeeded(Entry entry) {
        Streak streak = streaks.isEmpty() ? null : streaks.get(entry.selector());
        if (streak != null) {
            end(streak, "delivered a message");
        }
    }

    void left(Entry entry) {
        if (entry.strikes > 0 && failed.find(entry.id)) {
            Streak streak = uncount();
            failed.remove();
            endIfEmpty(streak);
        }
    }

    /** Takes the current row out of its streak's counts, and returns that streak. */
    private @Nullable Streak uncount() {
        Streak streak = failed.attachment();
        if (streak != null) {
            streak.count(failed.get(FAILURES), -1);
        }
        return streak;
    }

    private void begin(Streak streak, long nowMs) {
        outages.put(streak.selector, new Outage(queue.settings, nowMs));
        // The shared pause takes the place of each message's own.
        for (Entry entry : queue.retries.entries()) {
            if (failed.find(entry.id) && streak.equals(failed.attachment())) {
                queue.backlog.add(queue.retries.remove(entry));
            }
        }
        LOG.log(
                Level.WARNING,
                "Every delivery from queue " + queue.address + (streak.selector.isEmpty() ? "" : " to one selector")
                        + " is failing. Until one succeeds, failed messages are retried one at a time, with longer and longer pauses.");
    }

    private void endIfEmpty(@Nullable Streak streak) {
        if (streak != null && streak.failed == 0) {
            end(streak, "has no failed message left");
        }
    }

    private void end(Streak streak, String why) {
        Outage outage = streaks.remove(streak.selector, streak) ? outages.remove(streak.selector) : null;
        if (outage != null) {
            outage.forEachWaiting(place -> queue.filters.offer(streak.selector, place));
            LOG.log(Level.INFO, "Queue " + queue.address + " " + why + ", and is back to full speed.");
        }
    }
}
