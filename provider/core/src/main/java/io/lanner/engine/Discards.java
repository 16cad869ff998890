package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.spi.Headers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Removes messages that no one has received, each in one step with the acknowledgment and the dead letter that it asks
 * for. Many go a slice at a time, to bound the heap and the guard's hold.
 */
final class Discards {
    private static final int SLICE = 10_000;

    /** The most that one step reads back for acknowledgments and dead letters. */
    private static final long STEP_BYTES = 4 << 20;

    private final Engine engine;

    /** Those that a search or a rollback has come upon, and that wait for their notices to be made. */
    private final List<Entry> found = new ArrayList<>();

    Discards(Engine engine) {
        this.engine = engine;
    }

    /** Removes a message that its queue has given up, and that is no longer in its backlog. */
    void lose(Entry entry) {
        if (!Notices.followsLoss(entry, lossOf(entry))) {
            count(entry, lossOf(entry));
            engine.ledger.leave(entry);
            Futures.forget(engine.storage.noteRemoval(entry));
            return;
        }
        // Not now: the notices may be for the very queue whose readers are being served.
        if (found.isEmpty()) {
            engine.guard.atEnd(() -> {
                List<Entry> entries = List.copyOf(found);
                found.clear();
                drop(entries, 0, () -> {}, () -> {});
            });
        }
        found.add(entry);
    }

    /** Drops a slice of a queue's expired messages, and then tells whether there may be more. */
    void sweep(Queue queue, long nowMs, Consumer<Boolean> done) {
        List<Entry> expired = queue.backlog.takeExpired(nowMs, SLICE);
        drop(expired, 0, () -> done.accept(expired.size() == SLICE), () -> {});
    }

    /** Drops a deleted queue's messages, and those of its journal and subqueues. */
    CompletableFuture<Void> delete(Queue queue) {
        queue.takesCommits = false;
        queue.deleted = true;
        CompletableFuture<Void> done = Futures.done();
        for (Queue member : queue.family()) {
            engine.timetable.cancelAlarm(member);
            engine.dispatcher.failWaiters(member, Refusals.deleted(member));
            done = Futures.both(done, dropMarked(member));
        }
        dropRecordIfEmptied(queue);
        return done;
    }

    /** Begins to count what a purge marks. It takes the place of the queue's last one, whose record the change deletes. */
    Purge beginPurge(Queue queue, long id, Change change) {
        if (queue.purge != null && queue.stored) {
            change.delete(Records.key(queue.purge.id));
        }
        queue.purge = new Purge(id, queue.messages);
        return queue.purge;
    }

    /** Drops what a purge has marked, once the log has its record. */
    CompletableFuture<Void> finishPurge(Queue queue, Purge purge) {
        queue.purgedBelow = Math.max(queue.purgedBelow, purge.id);
        purge.confirmed();
        endPurgeIfOver(queue);
        return dropMarked(queue);
    }

    /** Hears that a message has left its queue. */
    void left(Entry entry) {
        Queue queue = entry.queue;
        if (queue.purge != null) {
            queue.purge.left(entry);
            endPurgeIfOver(queue);
        }
        dropRecordIfEmptied(queue);
    }

    void dropRecordIfEmptied(Queue queue) {
        if (queue.parent.deleted && queue.messages + queue.incoming == 0) {
            // Not now: the message's own removal must reach the log first.
            engine.guard.atEnd(() -> dropRecord(queue.parent));
        }
    }

    private void endPurgeIfOver(Queue queue) {
        Purge purge = queue.purge;
        if (purge != null && purge.isOver()) {
            queue.purge = null;
            if (queue.stored) {
                engine.guard.atEnd(() -> Futures.forget(engine.log.append(new Change().delete(Records.key(purge.id)))));
            }
        }
    }

    /**
     * Drops the messages that a purge or a deletion has marked. Those being delivered go when they come back. The result
     * fails if the log refuses a step, which is then tried again from time to time.
     */
    private CompletableFuture<Void> dropMarked(Queue queue) {
        List<Entry> waiting = new ArrayList<>();
        for (Schedule schedule : queue.schedules()) {
            schedule.entries().stream()
                    .filter(entry -> queue.lossOf(entry, 0) != null)
                    .forEach(entry -> waiting.add(schedule.remove(entry)));
        }
        CompletableFuture<Void> done = engine.guard.promise();
        drop(waiting, 0, () -> dropMarked(queue, done), () -> fail(queue, done));
        return done;
    }

    private void fail(Queue queue, CompletableFuture<Void> done) {
        engine.guard.afterwards(
                () -> done.completeExceptionally(
                        ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                                "The messages in '" + queue.address
                                        + "' will not be delivered, but the disk has no room for the dead letters and acknowledgments that they ask for. They go by themselves once it has.")));
    }

    /** A deleted queue keeps its record while any message refers to it. */
    private void dropRecord(Queue queue) {
        if (queue.stored && queue.family().stream().allMatch(member -> member.messages + member.incoming == 0)) {
            Futures.forget(engine.log.append(new Change().delete(Records.key(queue.id))));
        }
    }

    private void dropMarked(Queue queue, CompletableFuture<Void> done) {
        List<Entry> slice = new ArrayList<>();
        for (int priority = 0; priority <= Headers.MAX_PRIORITY; priority++) {
            long place = queue.backlog.atOrAfter(Entry.firstPlace(priority));
            while (place != Backlog.NONE && slice.size() < SLICE && queue.lossOf(queue.backlog.get(place), 0) != null) {
                slice.add(queue.backlog.take(place));
                place = queue.backlog.atOrAfter(place);
            }
        }
        drop(
                slice,
                0,
                () -> {
                    if (slice.size() == SLICE) {
                        engine.guard.soon(() -> dropMarked(queue, done));
                    } else {
                        engine.dispatcher.dispatch(queue);
                        engine.guard.afterwards(() -> done.complete(null));
                    }
                },
                () -> fail(queue, done));
    }

    private void drop(List<Entry> entries, int from, Runnable done, Runnable putOff) {
        Unit unit = new Unit();
        int end = from;
        for (long bytes = 0; end < entries.size() && bytes < STEP_BYTES; end++) {
            Entry entry = entries.get(end);
            unit.discards.add(entry);
            if (Notices.followsLoss(entry, lossOf(entry))) {
                bytes += entry.size;
                engine.notices.lost(entry, lossOf(entry), unit);
            }
        }
        int next = end;
        Runnable stored = () -> {
            unit.discards.forEach(entry -> count(entry, lossOf(entry)));
            engine.ledger.apply(unit);
            if (next == entries.size()) {
                done.run();
            } else {
                engine.guard.soon(() -> drop(entries, next, done, putOff));
            }
        };
        Runnable refused = () -> {
            unit.sends.forEach(engine.ledger::withdraw);
            engine.guard.after(QueueSettings.MAX_RETRY_DELAY_MS, () -> drop(entries, from, done, putOff));
            putOff.run();
        };
        Futures.forget(engine.ledger.commit(unit, new Change(), stored, refused));
    }

    private static Loss lossOf(Entry entry) {
        return requireNonNull(entry.queue.lossOf(entry, Long.MAX_VALUE));
    }

    private static void count(Entry entry, Loss loss) {
        if (loss == Loss.EXPIRED || loss == Loss.UNREACHED) {
            entry.queue.expired++;
        } else {
            entry.queue.purged++;
        }
    }
}
