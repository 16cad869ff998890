package io.lanner.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A unit of work: sends and removals that take effect together or not at all. */
final class Unit {
    /** With the acknowledgments, journal copies and dead letters that the rest gives rise to. */
    final List<Entry> sends = new ArrayList<>(1);

    /** Delivered to a consumer. A rollback counts against them. */
    final List<Entry> removals = new ArrayList<>();

    /** Leaving without a delivery: moved, dead-lettered or dropped. */
    final List<Entry> discards = new ArrayList<>();

    /** Why it cannot commit: a send whose caller did not wait was refused. */
    @Nullable
    Throwable doom;

    /** What its consumer threw, or why it could not commit. */
    @Nullable
    String error;

    /** The last message that its transaction has sent to each queue. */
    private @Nullable Map<Queue, Entry> lastSent;

    boolean isEmpty() {
        return sends.isEmpty() && removals.isEmpty() && discards.isEmpty();
    }

    /** Tells whether committing it changes the log. */
    boolean isStored() {
        return !Records.stored(sends).isEmpty() || !Records.stored(leaving()).isEmpty();
    }

    /** Returns why its transaction must not commit, as the end of a sentence, or null. */
    @Nullable
    String obstacle() {
        if (doom != null) {
            return "one of its sends was refused. " + doom.getMessage();
        }
        for (Entry entry : sends) {
            if (!entry.queue.parent.takesCommits && needsItsQueue(entry)) {
                return "it has sent to the queue '" + entry.queue.address + "', which has been deleted.";
            }
        }
        return null;
    }

    /** Tells whether it has received from a queue's family, or has sent something there that must arrive. */
    boolean dependsOn(Queue queue) {
        return Stream.concat(leaving().stream(), sends.stream().filter(Unit::needsItsQueue))
                .anyMatch(entry -> entry.queue.parent.equals(queue));
    }

    /** A notice with nowhere to go is dropped, and a publisher does not care who unsubscribes. */
    private static boolean needsItsQueue(Entry sent) {
        return sent.queue.subscription == null && (sent.isTransactionsOwn() || sent.is(Entry.MOVING));
    }

    /** Returns everything that it takes out of queues. */
    List<Entry> leaving() {
        return discards.isEmpty()
                ? removals
                : Stream.concat(removals.stream(), discards.stream()).toList();
    }

    /** Marks a transaction's send as the last to its queue, and as the first if it is that too. */
    void markBoundary(Entry entry) {
        if (lastSent == null) {
            lastSent = new HashMap<>();
        }
        Entry previous = lastSent.put(entry.queue, entry);
        entry.flags |= Entry.LAST_IN_TRANSACTION;
        if (previous == null) {
            entry.flags |= Entry.FIRST_IN_TRANSACTION;
        } else {
            previous.flags &= ~Entry.LAST_IN_TRANSACTION;
        }
    }
}
