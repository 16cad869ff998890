package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.engine.admin.QueueAdministration;
import io.lanner.engine.admission.Admission;
import io.lanner.engine.auth.Users;
import io.lanner.engine.catalog.Catalog;
import io.lanner.engine.catalog.Listings;
import io.lanner.engine.catalog.Routes;
import io.lanner.engine.catalog.Subscription;
import io.lanner.engine.catalog.Topic;
import io.lanner.engine.catalog.Topics;
import io.lanner.engine.delivery.UnitCommitter;
import io.lanner.engine.inbound.InboundTransfers;
import io.lanner.engine.outbound.OutgoingQueues;
import io.lanner.engine.queue.Purge;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.queue.QueueEntry;
import io.lanner.engine.record.AnswerRecord;
import io.lanner.engine.record.BatchRecord;
import io.lanner.engine.record.BranchRecord;
import io.lanner.engine.record.DecisionRecord;
import io.lanner.engine.record.EntryRecord;
import io.lanner.engine.record.IdLimitRecord;
import io.lanner.engine.record.ListingRecord;
import io.lanner.engine.record.ManagerRecord;
import io.lanner.engine.record.OutgoingRecord;
import io.lanner.engine.record.PeerRecord;
import io.lanner.engine.record.PurgeRecord;
import io.lanner.engine.record.QueueRecord;
import io.lanner.engine.record.QueueReference;
import io.lanner.engine.record.RecordKeys;
import io.lanner.engine.record.RecordParser;
import io.lanner.engine.record.RecordType;
import io.lanner.engine.record.RequestRecord;
import io.lanner.engine.record.SeenIdRecord;
import io.lanner.engine.record.StreamRecord;
import io.lanner.engine.record.SubscriptionRecord;
import io.lanner.engine.record.TopicRecord;
import io.lanner.engine.record.UserRecord;
import io.lanner.engine.runtime.RecordIds;
import io.lanner.engine.session.RemoteClients;
import io.lanner.engine.storage.MessageStore;
import io.lanner.engine.storage.Tombstones;
import io.lanner.engine.transaction.Branches;
import io.lanner.engine.transaction.Heuristics;
import io.lanner.log.Change;
import io.lanner.log.LogReader;
import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Hands each of the log's records to the part that owns it, and finds what a crash has left undone. */
final class Replay implements RecordParser.Visitor {
    private static final int USED = 0;

    private final RecordIds ids;
    private final Listings listings;
    private final Routes routes;
    private final Topics topics;
    private final Catalog catalog;
    private final Users users;
    private final MessageStore store;
    private final Tombstones tombstones;
    private final Admission admission;
    private final UnitCommitter committer;
    private final Heuristics heuristics;
    private final Branches branches;
    private final OutgoingQueues outgoing;
    private final InboundTransfers inbound;
    private final QueueAdministration administration;
    private final RemoteClients remoteClients;

    private final Map<Long, Queue> queuesById = new HashMap<>();
    private final Map<Long, Topic> topicsById = new HashMap<>();

    /** The attempts that no message has turned up for so far. */
    private final Map<Long, Long> attempts = new HashMap<>();

    private final SortedTable<Void> bodies = new SortedTable<>(1);

    /** Deletes the records that nothing needs. */
    private final Change orphans = new Change();

    private final List<Queue> deleted = new ArrayList<>();
    private final Map<Queue, Purge> purges = new LinkedHashMap<>();
    private final List<QueueEntry> delivered = new ArrayList<>();

    /**
     * What a crash may have cut short.
     *
     * @param orphans deletes the records that nothing needs
     * @param deleted queues that were deleted before all of their messages were
     * @param delivered messages that had been delivered, and so may be out of deliveries
     */
    record Unfinished(Change orphans, List<Queue> deleted, Map<Queue, Purge> purges, List<QueueEntry> delivered) {}

    Replay(
            RecordIds ids,
            Listings listings,
            Routes routes,
            Topics topics,
            Catalog catalog,
            Users users,
            MessageStore store,
            Tombstones tombstones,
            Admission admission,
            UnitCommitter committer,
            Heuristics heuristics,
            Branches branches,
            OutgoingQueues outgoing,
            InboundTransfers inbound,
            QueueAdministration administration,
            RemoteClients remoteClients) {
        this.ids = ids;
        this.listings = listings;
        this.routes = routes;
        this.topics = topics;
        this.catalog = catalog;
        this.users = users;
        this.store = store;
        this.tombstones = tombstones;
        this.admission = admission;
        this.committer = committer;
        this.heuristics = heuristics;
        this.branches = branches;
        this.outgoing = outgoing;
        this.inbound = inbound;
        this.administration = administration;
        this.remoteClients = remoteClients;
    }

    Unfinished run(LogReader log) {
        catalog.all().forEach(queue -> queuesById.put(queue.id(), queue));
        log.replay((key, beginning) -> {
            checkType(key, beginning);
            RecordParser.parse(log, key, beginning, this);
        });
        attempts.keySet().forEach(id -> orphans.delete(RecordKeys.attemptsKey(id)));
        for (boolean more = bodies.seek(0); more; more = bodies.next()) {
            if (bodies.get(USED) == 0) {
                orphans.delete(RecordKeys.key(bodies.key()));
            }
        }
        return new Unfinished(orphans, deleted, purges, delivered);
    }

    @Override
    public void attempts(long id, long counted) {
        attempts.put(id, counted);
    }

    @Override
    public void manager(ManagerRecord record) {
        administration.restore(record);
    }

    @Override
    public void idLimit(IdLimitRecord record) {
        ids.resumeAt(record.limit());
    }

    @Override
    public void queue(long id, QueueRecord record) {
        Queue queue = Queue.of(id, record);
        queuesById.put(id, queue);
        if (record.deleted()) {
            deleted.add(queue);
        } else {
            catalog.add(queue);
        }
    }

    @Override
    public void topic(long id, TopicRecord record) {
        topicsById.put(id, topics.add(new Topic(id, record, null)));
    }

    @Override
    public void subscription(long id, SubscriptionRecord record) {
        queuesById.put(
                id, topics.addSubscription(id, Subscription.of(find(topicsById, "topic", record.topicId()), record)));
    }

    @Override
    public void outgoing(long id, OutgoingRecord record) {
        queuesById.put(id, outgoing.restore(id, record));
    }

    @Override
    public void purge(long id, PurgeRecord record) {
        if (queuesById.containsKey(record.queue().id())) {
            Queue queue = queueOf(record.queue());
            purges.put(queue, tombstones.beginPurge(queue, id, orphans));
        } else {
            orphans.delete(RecordKeys.key(id));
        }
    }

    @Override
    public void entry(long id, EntryRecord record) {
        Long counted = attempts.isEmpty() ? null : attempts.remove(id);
        QueueEntry entry = QueueEntry.restored(queueOf(record.queue().id()), record, id, counted == null ? 0 : counted);
        if (counted != null) {
            entry.endDelay();
            delivered.add(entry);
        }
        committer.arrive(reserve(entry));
    }

    @Override
    public void body(long id) {
        bodies.insert(id);
    }

    @Override
    public void branch(long id, BranchRecord record) {
        List<QueueEntry> sends = record.sends().stream()
                .map(sent -> reserve(QueueEntry.restored(queueOf(sent.queue().id()), sent, 0, 0)))
                .toList();
        branches.restore(id, record, sends, this::queueOf);
    }

    @Override
    public void decision(long id, DecisionRecord record) {
        heuristics.add(id, record);
    }

    @Override
    public void user(long id, UserRecord record) {
        users.restore(id, record);
    }

    @Override
    public void request(long id, RequestRecord record) {
        remoteClients.restore(id, record);
    }

    @Override
    public void batch(long id, BatchRecord record) {
        outgoing.restore(id, record, this::queueOf);
    }

    @Override
    public void answer(long id, AnswerRecord record) {
        inbound.restore(id, record);
    }

    @Override
    public void peer(long id, PeerRecord record) {
        routes.restore(id, record);
    }

    @Override
    public void listing(long id, ListingRecord record) {
        listings.restore(id, record);
    }

    @Override
    public void seenId(long id, SeenIdRecord record) {
        inbound.restore(id, record);
    }

    @Override
    public void stream(long id, StreamRecord record) {
        inbound.restore(id, record);
    }

    private QueueEntry reserve(QueueEntry entry) {
        admission.reserve(entry, null);
        if (entry.bodyId() != 0) {
            if (!bodies.find(entry.bodyId())) {
                throw inconsistent("body " + entry.bodyId() + " is missing");
            }
            if (bodies.get(USED) != 0) {
                store.share(entry.bodyId());
            }
            bodies.set(USED, 1);
        }
        return entry;
    }

    private Queue queueOf(QueueReference reference) {
        return queueOf(reference.id()).child(reference.suffix());
    }

    private Queue queueOf(long id) {
        return find(queuesById, "queue", id);
    }

    private static <T> T find(Map<Long, T> known, String kind, long id) {
        T found = known.get(id);
        if (found == null) {
            throw inconsistent(kind + " " + id + " is missing");
        }
        return found;
    }

    private static void checkType(long key, byte[] beginning) {
        try {
            if (!RecordKeys.isAttempts(key)) {
                RecordType.of(beginning[0]);
            }
        } catch (IllegalArgumentException unknown) {
            throw inconsistent("record " + RecordKeys.idOf(key) + " has the unknown type " + beginning[0]);
        }
    }

    private static MessageQueueException inconsistent(String what) {
        return ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because("The store is inconsistent: " + what
                + ". Restore it from a backup, or run 'lanner.jar store salvage'.");
    }
}
