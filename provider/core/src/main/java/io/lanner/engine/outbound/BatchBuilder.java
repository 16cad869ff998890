package io.lanner.engine.outbound;

import static java.util.Objects.requireNonNull;

import io.lanner.engine.delivery.Dispatcher;
import io.lanner.engine.delivery.Requeuer;
import io.lanner.engine.queue.QueueEntries;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.runtime.EngineClock;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.runtime.RecordLog;
import io.lanner.engine.storage.MessageStore;
import io.lanner.log.Change;
import io.lanner.spi.transfer.TransferBatch;
import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** Fills batches from outgoing queues, and stores each before it leaves. */
public final class BatchBuilder {
    private static final Comparator<OutgoingQueue> MOST_URGENT_FIRST = Comparator.<OutgoingQueue>comparingInt(
                    outgoing -> -outgoing.basePriority())
            .thenComparingLong(outgoing -> outgoing.queue().entries().firstReadyPlace());

    private final EngineLock lock;
    private final EngineClock clock;
    private final RecordIds ids;
    private final RecordLog records;
    private final MessageStore store;
    private final Requeuer requeuer;
    private final Dispatcher dispatcher;

    public BatchBuilder(
            EngineLock lock,
            EngineClock clock,
            RecordIds ids,
            RecordLog records,
            MessageStore store,
            Requeuer requeuer,
            Dispatcher dispatcher) {
        this.lock = lock;
        this.clock = clock;
        this.ids = ids;
        this.records = records;
        this.store = store;
        this.requeuer = requeuer;
        this.dispatcher = dispatcher;
    }

    /** Locks the most urgent messages of some queues. If all that it looked at had been given up, it has a task try again. */
    SortedMap<Integer, QueueEntry> fill(Collection<OutgoingQueue> queues, Runnable again) {
        PriorityQueue<OutgoingQueue> order = new PriorityQueue<>(MOST_URGENT_FIRST);
        queues.stream().filter(OutgoingQueue::maySend).forEach(order::add);
        SortedMap<Integer, QueueEntry> batch = new TreeMap<>();
        long nowMs = clock.steadyMs();
        long bytes = 0;
        for (int looked = 0; looked < TransferBatch.MAX_TRANSFERS && !order.isEmpty(); looked++) {
            OutgoingQueue outgoing = order.remove();
            QueueEntries entries = outgoing.queue().entries();
            QueueEntry entry = requireNonNull(entries.findReady(entries.firstReadyPlace()));
            if (!batch.isEmpty() && bytes + entry.size() > TransferBatch.MAX_BYTES) {
                break;
            }
            entries.acquire(entry);
            if (entry.loss(nowMs) != null) {
                requeuer.lose(entry);
            } else {
                entries.lock(entry);
                batch.put(batch.size(), entry);
                bytes += entry.size();
            }
            if (entries.hasReady()) {
                order.add(outgoing);
            }
        }
        if (batch.isEmpty() && !order.isEmpty()) {
            lock.continueLater(again);
        }
        return batch;
    }

    /** Numbers a batch from the clock, so that a virtual machine that is rolled back does not use a number again. */
    InFlightBatch number(String peer, UUID stream, long lastNumber, SortedMap<Integer, QueueEntry> entries) {
        boolean stored = entries.values().stream().anyMatch(QueueEntry::isStored);
        return new InFlightBatch(
                stored ? ids.next() : 0, peer, stream, Math.max(lastNumber + 1, clock.wallMs() * 1000), entries);
    }

    /** Stores a batch. If the log refuses, its messages go back to their queues first. */
    void store(InFlightBatch batch, Runnable stored, Runnable refused) {
        Change change = batch.recordId() == 0 ? new Change() : batch.toRecord().putIn(new Change(), batch.recordId());
        Futures.forget(records.write(change, stored, () -> {
            batch.entries().values().forEach(requeuer::giveBack);
            batch.entries().values().forEach(entry -> dispatcher.dispatch(entry.queue()));
            refused.run();
        }));
    }

    /** Takes a stored batch, and whether an earlier run of this queue manager may have transmitted it. */
    BatchLoader forTransport(InFlightBatch batch, boolean restored) {
        return new BatchLoader(lock, clock, store, batch, restored);
    }
}
