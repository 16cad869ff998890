package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Decoder;
import io.lanner.support.SortedTable;
import io.lanner.support.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Rebuilds the engine's state from its log, and tidies what a crash left. */
final class Loader {
    private static final int USED = 0;

    private final Engine engine;
    private final Map<Long, Queue> queues = new HashMap<>();
    private final Map<Long, Topic> topics = new HashMap<>();

    /** Queues that were deleted before all of their messages were. */
    private final List<Queue> deleted = new ArrayList<>();

    /** The attempts that no message has turned up for so far. */
    private final Map<Long, Long> attempts = new HashMap<>();

    private final SortedTable<Void> bodies = new SortedTable<>(1);

    /** Messages that had been delivered, and so may be out of deliveries. */
    private final List<Entry> tried = new ArrayList<>();

    /** The purges that a crash may have cut short. */
    private final Map<Queue, Purge> purges = new LinkedHashMap<>();

    /** Deletes the records that nothing needs. */
    private final Change orphans = new Change();

    Loader(Engine engine) {
        this.engine = engine;
    }

    void load(EngineSettings settings) {
        engine.catalog.all().forEach(queue -> queues.put(queue.id, queue));
        engine.guard.run(() -> engine.log.replay(this::visit));
        engine.quotas.quotaKb = settings.quotaKb().orElse(engine.quotas.quotaKb);
        await(() -> Futures.both(
                engine.log.append(engine.administration.putManager(deleteOrphans())), engine.ids.reserve()));
        settings.destinations()
                .forEach((address, properties) ->
                        await(() -> engine.administration.declare(address, properties, Declaration.ENSURE)));
        engine.guard.run(this::resumeDiscarding);
        tried.forEach(entry -> await(() -> deadLetterIfExhausted(entry)));
        engine.guard.run(() -> engine.queues().forEach(queue -> queue.family().forEach(engine.dispatcher::dispatch)));
        engine.guard.run(engine.directory.publisher::start);
        engine.guard.run(engine.forwarder::start);
    }

    private void resumeDiscarding() {
        purges.forEach((queue, purge) -> queue.purgedBelow = purge.id);
        deleted.forEach(queue -> Futures.forget(engine.discards.delete(queue)));
        purges.forEach((queue, purge) -> Futures.forget(engine.discards.finishPurge(queue, purge)));
    }

    private void restoreManager(Decoder in) {
        Records.Manager manager = Records.readManager(in);
        engine.id = manager.id();
        engine.quotas.quotaKb = manager.quotaKb();
        engine.administration.lastNumber = manager.lastQueueNumber();
    }

    private void visit(long key, byte[] beginning) {
        long id = Records.idOf(key);
        if (Records.isAttempts(key)) {
            attempts.put(id, new Decoder(beginning).getLong());
            return;
        }
        Decoder in;
        try {
            in = Records.open(engine.log, key, beginning);
        } catch (IllegalArgumentException unknown) {
            throw inconsistent("record " + id + " has the unknown type " + beginning[0]);
        }
        Runnable restore = switch (RecordType.of(in.getByte())) {
            case MANAGER -> () -> restoreManager(in);
            case PURGE ->
                () -> Records.readPurge(in, queues)
                        .ifPresentOrElse(
                                queue -> purges.put(queue, engine.discards.beginPurge(queue, id, orphans)),
                                () -> orphans.delete(key));
            case ID_LIMIT -> () -> engine.ids.resumeAt(in.getLong());
            case QUEUE -> () -> queues.put(id, engine.catalog.add(Records.readQueue(id, in)));
            case TOPIC -> () -> topics.put(id, engine.topics.add(Records.readTopic(id, in)));
            case SUBSCRIPTION ->
                () -> queues.put(
                        id,
                        engine.topics.add(
                                Records.readSubscription(in, this::topic).newQueue(id)));
            case DELETED_QUEUE -> () -> restoreDeleted(Records.readQueue(id, in));
            case DECISION -> () -> engine.branches.heuristics.add(Records.readDecision(id, in));
            case BODY -> () -> bodies.insert(id);
            case MESSAGE, PLACEMENT -> () -> restoreMessage(id, Records.readEntry(in, this::queue));
            case BRANCH -> () -> restoreBranch(id, Records.readPrepared(in, this::queue));
            case USER -> () -> engine.users.restore(Records.readUser(id, in));
            case RECEIPT -> () -> engine.guests.restore(in.getUuid(), in.getLong(), id);
            case OUTGOING -> () -> queues.put(id, engine.forwarder.add(NetworkRecords.readOutgoing(id, in)).queue);
            case FLIGHT -> () -> engine.forwarder.restore(NetworkRecords.readFlight(id, in, this::queue));
            case ANSWER -> () -> engine.arrivals.restore(NetworkRecords.readAnswer(id, in));
            case SEEN -> () -> engine.posts.seenIds.restore(id, NetworkRecords.readSeen(in));
            case STREAM -> () -> engine.posts.streams.restore(NetworkRecords.readStream(id, in));
            case MACHINE -> () -> engine.routes.restore(id, in.getString(), in.getUuid());
            case LISTING -> () -> engine.directory.listings.restore(id, NetworkRecords.readListing(in));
        };
        restore.run();
    }

    private void restoreDeleted(Queue queue) {
        queues.put(queue.id, queue);
        deleted.add(queue);
    }

    private void restoreMessage(long id, Entry entry) {
        entry.id = id;
        Long counted = attempts.isEmpty() ? null : attempts.remove(id);
        if (counted != null) {
            entry.setAttempts(counted);
            // It has been due once, whatever the clock says now.
            entry.dueMs = 0;
            tried.add(entry);
        }
        admit(entry);
        engine.dispatcher.arrive(entry);
    }

    private void restoreBranch(long recordId, Records.Prepared prepared) {
        Branch branch = new Branch(prepared.id());
        branch.recordId = recordId;
        branch.preparedMs = prepared.sinceMs();
        branch.user = prepared.user();
        branch.state = Branch.State.PREPARED;
        branch.unit.sends.addAll(prepared.sends());
        prepared.removals().forEach(at -> branch.unit.removals.add(at.queue().takeRestored(at.place())));
        prepared.discards().forEach(at -> branch.unit.discards.add(at.queue().takeRestored(at.place())));
        branch.unit.sends.forEach(this::admit);
        // The stored count allowed for a crash during the delivery, which got as far as preparing after all.
        branch.unit.removals.forEach(entry -> entry.strikes = Math.max(0, entry.strikes - 1));
        engine.branches.restore(branch);
    }

    private void admit(Entry entry) {
        engine.ledger.admit(entry, null);
        if (entry.bodyId == 0) {
            return;
        }
        if (!bodies.find(entry.bodyId)) {
            throw inconsistent("body " + entry.bodyId + " is missing");
        }
        if (bodies.get(USED) != 0) {
            engine.storage.share(entry.bodyId);
        }
        bodies.set(USED, 1);
    }

    private Change deleteOrphans() {
        attempts.keySet().forEach(id -> orphans.delete(Records.attemptsKey(id)));
        for (boolean more = bodies.seek(0); more; more = bodies.next()) {
            if (bodies.get(USED) == 0) {
                orphans.delete(Records.key(bodies.key()));
            }
        }
        return orphans;
    }

    /** Deals with a message whose last allowed delivery ended with the process. */
    private CompletableFuture<Void> deadLetterIfExhausted(Entry entry) {
        Queue queue = entry.queue;
        boolean waiting = queue.backlog.contains(entry.place()) && queue.lossOf(entry, engine.guard.steadyMs()) == null;
        if (!waiting || !queue.settings.exhausts(entry)) {
            return Futures.done();
        }
        // A refusal leaves the message in its queue, and is no reason not to start.
        return engine.ledger.deadLetter(queue.backlog.take(entry.place())).exceptionally(refusal -> null);
    }

    private Queue queue(long id) {
        Queue queue = queues.get(id);
        if (queue == null) {
            throw inconsistent("queue " + id + " is missing");
        }
        return queue;
    }

    private Topic topic(long id) {
        Topic topic = topics.get(id);
        if (topic == null) {
            throw inconsistent("topic " + id + " is missing");
        }
        return topic;
    }

    private void await(Supplier<CompletableFuture<Void>> step) {
        Threads.await(engine.guard.serve(step));
    }

    private static MessageQueueException inconsistent(String what) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                "The store is inconsistent: " + what
                        + ". Restore it from a backup, or run 'lanner.jar store salvage'.");
    }
}
