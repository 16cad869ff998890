package io.lanner.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Drops messages that no one has received. Many are dropped a slice at a time, to bound the heap and the guard's hold. */
final class Discards {
    private static final int SLICE = 10_000;

    private final Guard guard;
    private final Storage storage;

    Discards(Guard guard, Storage storage) {
        this.guard = guard;
        this.storage = storage;
    }

    void one(Entry entry) {
        entry.queue.countOut(entry);
        Futures.forget(storage.noteRemoval(entry));
    }

    void expired(Entry entry) {
        entry.queue.expired++;
        one(entry);
    }

    /** Drops a slice of a queue's expired messages, and then tells whether there may be more. */
    void sweep(Queue queue, long nowMs, Consumer<Boolean> done) {
        List<Entry> expired = queue.backlog.takeExpired(nowMs, SLICE);
        queue.expired += expired.size();
        drop(expired, () -> done.accept(expired.size() == SLICE));
    }

    /** Drops a deleted queue's messages. Those that are being delivered go when they come back. */
    void all(Queue queue) {
        queue.deleted = true;
        if (queue.alarm != null) {
            queue.alarm.cancel();
        }
        queue.outage.succeeded();
        for (PriorityQueue<Entry> waiting : List.of(queue.delayed, queue.resting)) {
            waiting.forEach(queue.backlog::add);
            waiting.clear();
        }
        dropBacklog(queue);
    }

    private void dropBacklog(Queue queue) {
        List<Entry> slice = new ArrayList<>();
        while (slice.size() < SLICE && !queue.backlog.isEmpty()) {
            slice.add(queue.backlog.take(queue.backlog.atOrAfter(0)));
        }
        drop(slice, () -> {
            if (!queue.backlog.isEmpty()) {
                guard.soon(() -> dropBacklog(queue));
            }
        });
    }

    private void drop(List<Entry> entries, Runnable done) {
        Change change = new Change();
        for (Entry entry : entries) {
            entry.queue.countOut(entry);
            storage.remove(entry, change);
        }
        Runnable forget = () -> {
            entries.forEach(storage::forget);
            done.run();
        };
        Futures.forget(storage.write(change, forget, () -> {}));
    }
}
