package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Decoder;
import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rebuilds the engine's state from its log, and tidies what a crash left. */
final class Loader {
    private final Log log;
    private final Ids ids;
    private final Guard guard;
    private final Catalog catalog;
    private final Dispatcher dispatcher;
    private final Ledger ledger;
    private final Branches branches;

    private final Map<Long, Queue> queues = new HashMap<>();

    /** Attempts and bodies that no message has turned up for so far. */
    private final Map<Long, Long> attempts = new HashMap<>();

    private final SortedTable<Void> bodies = new SortedTable<>(0);

    /** Messages that had been delivered, and so may be out of deliveries. */
    private final List<Entry> tried = new ArrayList<>();

    private @Nullable UUID identity;

    Loader(Log log, Ids ids, Guard guard, Catalog catalog, Dispatcher dispatcher, Ledger ledger, Branches branches) {
        this.log = log;
        this.ids = ids;
        this.guard = guard;
        this.catalog = catalog;
        this.dispatcher = dispatcher;
        this.ledger = ledger;
        this.branches = branches;
    }

    /** Returns the queue manager's identity. */
    UUID load(EngineSettings settings) {
        catalog.all().forEach(queue -> queues.put(queue.id, queue));
        log.replay(this::visit);
        UUID id = identity != null ? identity : UUID.randomUUID();
        Change tidying = deleteOrphans().put(Records.key(Records.IDENTITY_ID), Records.identity(id));
        await(() -> Futures.both(log.append(tidying), ids.reserve()));
        settings.queues().forEach((address, properties) -> await(() -> catalog.declare(address, properties)));
        tried.forEach(entry -> await(() -> deadLetterIfExhausted(entry)));
        guard.run(() -> catalog.all().forEach(dispatcher::dispatch));
        return id;
    }

    private void visit(long key, byte[] beginning) {
        long id = Records.idOf(key);
        Decoder in = new Decoder(beginning);
        if (Records.isAttempts(key)) {
            attempts.put(id, in.getLong());
            return;
        }
        byte type = in.getByte();
        switch (type) {
            case Records.IDENTITY -> identity = in.getUuid();
            case Records.ID_LIMIT -> ids.resumeAt(in.getLong());
            case Records.QUEUE -> queues.put(id, catalog.add(Records.readQueue(id, in)));
            case Records.BODY -> bodies.insert(id);
            case Records.MESSAGE, Records.PLACEMENT -> restoreMessage(id, Records.readEntry(in, this::queue));
            case Records.BRANCH -> restoreBranch(id, new Decoder(log.read(key)));
            default -> throw inconsistent("record " + id + " has the unknown type " + type);
        }
    }

    private void restoreMessage(long id, Entry entry) {
        entry.id = id;
        Long counted = attempts.isEmpty() ? null : attempts.remove(id);
        if (counted != null) {
            entry.setAttempts(counted);
            tried.add(entry);
        }
        useBody(entry);
        dispatcher.arrive(entry);
    }

    private void restoreBranch(long id, Decoder in) {
        in.getByte();
        Branch branch = Records.readBranch(id, in, this::queue);
        branch.unit.sends.forEach(this::useBody);
        // The stored count allowed for a crash during the delivery, which got as far as preparing after all.
        branch.unit.removals.forEach(entry -> entry.strikes = Math.max(0, entry.strikes - 1));
        branches.restore(branch);
    }

    private void useBody(Entry entry) {
        if (entry.bodyId == 0) {
            return;
        }
        if (!bodies.find(entry.bodyId)) {
            throw inconsistent("body " + entry.bodyId + " is missing");
        }
        bodies.remove();
    }

    private Change deleteOrphans() {
        Change change = new Change();
        attempts.keySet().forEach(id -> change.delete(Records.attemptsKey(id)));
        for (boolean more = bodies.seek(0); more; more = bodies.next()) {
            change.delete(Records.key(bodies.key()));
        }
        return change;
    }

    /** Deals with a message whose last allowed delivery ended with the process. */
    private CompletableFuture<Void> deadLetterIfExhausted(Entry entry) {
        Backlog backlog = entry.queue.backlog;
        boolean inBacklog = backlog.atOrAfter(entry.place()) == entry.place();
        if (!inBacklog || !entry.queue.settings.isExhaustedBy(entry.strikes) || entry.isExpired(guard.nowMs())) {
            return Futures.done();
        }
        // A refusal leaves the message in its queue, and is no reason not to start.
        return ledger.deadLetter(backlog.take(entry.place())).exceptionally(refusal -> null);
    }

    private Queue queue(long id) {
        Queue queue = queues.get(id);
        if (queue == null) {
            throw inconsistent("queue " + id + " is missing");
        }
        return queue;
    }

    private void await(Supplier<CompletableFuture<Void>> step) {
        try {
            guard.serve(step).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MessageQueueException refusal ? refusal : e;
        }
    }

    private static MessageQueueException inconsistent(String what) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "The store is inconsistent: " + what + ". Restore it from a backup.");
    }
}
