package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.spi.message.Headers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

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
                drop(entries, allGone -> {});
            });
        }
        found.add(entry);
    }

    /** Drops a slice of a queue's expired messages, and then tells whether there may be more. */
    void sweep(Queue queue, long nowMs, Consumer<Boolean> done) {
        List<Entry> expired = hasEnoughPutOff(queue) ? List.of() : queue.backlog.takeExpired(nowMs, SLICE);
        drop(expired, allGone -> done.accept(expired.size() == SLICE));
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
     * fails if some have to be put off.
     */
    private CompletableFuture<Void> dropMarked(Queue queue) {
        List<Entry> waiting = new ArrayList<>();
        for (Schedule schedule : queue.schedules()) {
            schedule.entries().stream()
                    .filter(entry -> queue.lossOf(entry, 0) != null)
                    .forEach(entry -> waiting.add(schedule.remove(entry)));
        }
        CompletableFuture<Void> done = engine.guard.promise();
        drop(waiting, allGone -> dropMarked(queue, allGone, done));
        return done;
    }

    private static MessageQueueException noRoom(Queue queue) {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "The messages in '" + queue.address + "' will not be delivered, but the disk or the heap has"
                        + " no room for the dead letters and acknowledgments that some of them ask for. Those go by themselves once it has.");
    }

    /** A deleted queue keeps its record while any message refers to it. */
    private void dropRecord(Queue queue) {
        if (queue.stored && queue.family().stream().allMatch(member -> member.messages + member.incoming == 0)) {
            Futures.forget(engine.log.append(new Change().delete(Records.key(queue.id))));
        }
    }

    private void dropMarked(Queue queue, boolean allGone, CompletableFuture<Void> done) {
        if (hasEnoughPutOff(queue)) {
            engine.guard.afterwards(() -> done.completeExceptionally(noRoom(queue)));
            engine.guard.after(QueueSettings.MAX_RETRY_DELAY_MS, () -> dropMarked(queue, false, done));
            return;
        }
        List<Entry> slice = new ArrayList<>();
        for (int priority = 0; priority <= Headers.MAX_PRIORITY; priority++) {
            long place = queue.backlog.atOrAfter(Entry.firstPlace(priority));
            while (place != Backlog.NONE && slice.size() < SLICE && queue.lossOf(queue.backlog.get(place), 0) != null) {
                slice.add(queue.backlog.take(place));
                place = queue.backlog.atOrAfter(place);
            }
        }
        drop(slice, sliceGone -> {
            if (slice.size() == SLICE) {
                engine.guard.soon(() -> dropMarked(queue, allGone && sliceGone, done));
                return;
            }
            engine.dispatcher.dispatch(queue);
            engine.guard.afterwards(
                    allGone && sliceGone ? () -> done.complete(null) : () -> done.completeExceptionally(noRoom(queue)));
        });
    }

    /**
     * Drops some messages, and then tells whether all are gone. Those without notices go first and by themselves, since nothing
     * refuses that and it makes room. Any whose notices cannot be made or stored are tried again later.
     */
    private void drop(List<Entry> entries, Consumer<Boolean> done) {
        Map<Boolean, List<Entry>> byNotices =
                entries.stream().collect(Collectors.partitioningBy(entry -> Notices.followsLoss(entry, lossOf(entry))));
        Unit plain = new Unit();
        plain.discards.addAll(requireNonNull(byNotices.get(false)));
        Deque<Entry> rest = new ArrayDeque<>(requireNonNull(byNotices.get(true)));
        List<Entry> putOff = new ArrayList<>();
        commit(plain, putOff, () -> dropWithNotices(rest, putOff, done));
    }

    private void dropWithNotices(Deque<Entry> rest, List<Entry> putOff, Consumer<Boolean> done) {
        if (rest.isEmpty()) {
            if (!putOff.isEmpty()) {
                putOff.forEach(entry -> entry.queue.putOff++);
                engine.guard.after(QueueSettings.MAX_RETRY_DELAY_MS, () -> {
                    putOff.forEach(entry -> entry.queue.putOff--);
                    drop(putOff, allGone -> {});
                });
            }
            done.accept(putOff.isEmpty());
            return;
        }
        Unit unit = new Unit();
        long bytes = 0;
        do {
            Entry entry = rest.remove();
            bytes += entry.size;
            try {
                engine.notices.lost(entry, lossOf(entry), unit);
                unit.discards.add(entry);
            } catch (MessageQueueException unreadable) {
                putOff.add(entry);
            }
        } while (!rest.isEmpty() && bytes + rest.element().size <= STEP_BYTES);
        Runnable next = () -> dropWithNotices(rest, putOff, done);
        commit(unit, putOff, rest.isEmpty() ? next : () -> engine.guard.soon(next));
    }

    private void commit(Unit unit, List<Entry> putOff, Runnable next) {
        Runnable stored = () -> {
            unit.discards.forEach(entry -> count(entry, lossOf(entry)));
            engine.ledger.apply(unit);
            next.run();
        };
        Runnable refused = () -> {
            unit.sends.forEach(engine.ledger::withdraw);
            putOff.addAll(unit.discards);
            next.run();
        };
        Futures.forget(engine.ledger.commit(unit, new Change(), stored, refused));
    }

    /** A message that is put off takes several times the heap of its row in the backlog, so the rest stay there. */
    private static boolean hasEnoughPutOff(Queue queue) {
        return queue.putOff >= SLICE;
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
