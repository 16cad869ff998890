package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.lanner.api.ErrorCode;
import io.lanner.api.InDoubt;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.spi.export.Item;
import io.lanner.spi.session.BranchId;
import io.lanner.support.Threads;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes items to an empty log, as the records of a queue manager. */
public final class Importer {
    private static final int BATCH_BYTES = 4 << 20;
    /** About what a record takes besides its message. */
    private static final int RECORD_BYTES = 128;

    /** A flight, and those of its messages that have come. */
    private record Transfer(Item.Flight item, SortedMap<Integer, Entry> entries) {}

    private final Log log;
    private final long nowMs;
    private final ImportedIds ids = new ImportedIds();
    private final ImportedQueues queues = new ImportedQueues(ids);
    private final Declared<BranchId, Branch> branches = new Declared<>("Branch");
    private final Declared<UUID, Transfer> transfers = new Declared<>("The flight of stream");
    private final Declared<String, User> users = new Declared<>("User");

    /** The order in which prepared branches took their messages. */
    private final Map<Entry, Integer> turns = new HashMap<>();

    private final Item.Visitor writer = new RecordWriter();
    private Change batch = new Change();
    private long batchBytes;
    private boolean hasManager;
    private @Nullable UUID identity;
    private long quotaKb = QueueProperties.UNLIMITED;

    /** Takes the time from which the retention of a dead letter or a journal's copy counts, if its item has none. */
    public Importer(Log log, long nowMs) {
        this.nowMs = nowMs;
        this.log = log;
    }

    /** Takes the next item, and refuses one that repeats an earlier one or names one that has not come. */
    public void add(Item item) {
        item.accept(writer);
        batchBytes += RECORD_BYTES;
        if (batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    /** Tells whether the items have had an identity. If not, the queue manager gets a new one. */
    public boolean keepsIdentity() {
        return identity != null;
    }

    /** Writes what is left. Everything is on disk when this returns. */
    public void finish() {
        branches.all().forEach(this::putBranch);
        transfers.all().forEach(this::putFlight);
        UUID id = requireNonNullElseGet(identity, UUID::randomUUID);
        put(Records.MANAGER_ID, Records.manager(id, quotaKb, queues.lastNumber()));
        put(Records.ID_LIMIT_ID, Records.idLimit(ids.end()));
        flush();
    }

    private void putBranch(Branch branch) {
        Comparator<Entry> inTurn = Comparator.comparingInt(entry -> requireNonNull(turns.get(entry)));
        branch.unit.removals.sort(inTurn);
        branch.unit.discards.sort(inTurn);
        put(ids.next(), Records.branch(branch));
    }

    /**
     * An SRMP stream numbers a flight's messages, and is named after the flight's record. With one missing, the peer would
     * take the next for a repeat and drop it, so such a flight gets a new record. Another Lanner goes by neither.
     */
    private void putFlight(Transfer transfer) {
        Item.Flight item = transfer.item();
        SortedMap<Integer, Entry> entries = transfer.entries();
        if (entries.isEmpty()) {
            return;
        }
        long lastId =
                entries.values().stream().mapToLong(entry -> entry.id).max().orElseThrow();
        long id = entries.size() == item.messages() ? ids.keep(item.recordId(), lastId) : ids.next();
        put(id, NetworkRecords.flight(new Flight(id, item.peer(), item.stream(), item.number(), entries)));
    }

    private void addMessage(Item.Message item) {
        Entry entry = entryOf(item);
        Content content = new Content(item.message(), item.deadLetter());
        Item.Held held = item.held();
        Item.Role role = held == null ? null : held.role();
        Unit unit = held == null ? new Unit() : branches.get(held.branch()).unit;
        batchBytes += entry.size;
        if (item.inTransit() != null) {
            addToFlight(entry, item.inTransit(), held != null);
        }
        if (role == Item.Role.SENT || role == Item.Role.MOVED_IN) {
            entry.flags |= role == Item.Role.MOVED_IN ? Entry.MOVING : 0;
            entry.bodyId = ids.next();
            put(entry.bodyId, Records.body(content), item.message().body());
            unit.sends.add(entry);
            return;
        }
        entry.id = ids.keep(item.recordId(), entry.queue.id);
        put(entry.id, Records.message(entry, content), item.message().body());
        if (entry.attempts() != 0) {
            batch.put(Records.attemptsKey(entry.id), entry.attempts());
        }
        if (held != null) {
            (role == Item.Role.RECEIVED ? unit.removals : unit.discards).add(entry);
            turns.put(entry, held.index());
        }
    }

    private void addToFlight(Entry entry, Item.InTransit inTransit, boolean isHeld) {
        Transfer transfer = transfers.get(inTransit.stream());
        if (identity == null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("Messages for '" + entry.queue.address
                    + "' are in transit to peer " + transfer.item().peer()
                    + ", which may have them already and could take them again from a new identity. Run the queue"
                    + " manager with its old one until 'outgoing list' shows none in transit, stop it, and try again"
                    + " from that store.");
        }
        if (isHeld
                || entry.queue.outgoing == null
                || transfer.entries().putIfAbsent(inTransit.index(), entry) != null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "A message in transit is in an outgoing queue and in no branch, and has an index of its own.");
        }
    }

    private Entry entryOf(Item.Message item) {
        Queue queue = queues.get(item.home());
        Item.History history = item.history();
        Item.Terms terms = requireNonNullElseGet(item.terms(), () -> termsAsSent(queue, item));
        int flags = flagsOf(item) | Entry.STORED | terms.requests() << Entry.REQUESTS_SHIFT;
        Entry entry =
                new Entry(queue, terms.priority(), flags, (int) item.message().size());
        entry.expiration = terms.expiresMs();
        entry.dueMs = terms.dueMs();
        entry.group = terms.grouped() ? item.message().group() : 0;
        entry.keptMs = terms.keptMs() != 0 ? terms.keptMs() : nowMs;
        entry.deliveries = history.deliveries();
        entry.strikes = history.failures();
        return entry;
    }

    private static Item.Terms termsAsSent(Queue queue, Item.Message item) {
        Entry copy = Entry.of(queue, item.message(), flagsOf(item));
        return Items.termsOf(copy.isCopy() ? copy : Entry.asSent(queue, item.message(), flagsOf(item)));
    }

    private static int flagsOf(Item.Message item) {
        Item.History history = item.history();
        return Entry.flags(true, history.transactional(), history.first(), history.last(), history.hops())
                | (history.posted() ? Entry.POSTED : 0)
                | (item.deadLetter() != null ? Entry.DEAD : 0);
    }

    private void put(long id, byte[] first, byte[]... more) {
        batch.put(Records.key(id), first, more);
    }

    private void flush() {
        Threads.await(log.append(batch.refusable()));
        batch = new Change();
        batchBytes = 0;
    }

    /** Records that nothing refers to get new ids, which keep them in the order of their items. */
    private final class RecordWriter implements Item.Visitor {
        @Override
        public void manager(Item.Manager item) {
            if (hasManager) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("There is more than one 'manager' item.");
            }
            hasManager = true;
            identity = item.identity();
            quotaKb = Values.quota("The queue manager's quota", Long.toString(item.quotaKb()));
            ids.reserveBelow(item.nextRecordId());
            queues.useNumbersTo(item.lastQueueNumber());
        }

        @Override
        public void destination(Item.Destination item) {
            if (item.address().isTopic()) {
                Topic topic = queues.addTopic(item);
                put(topic.id, Records.topic(topic));
            } else {
                Queue queue = queues.addQueue(item);
                put(queue.id, Records.queue(queue));
            }
        }

        @Override
        public void deleted(Item.Deleted item) {
            Queue queue = queues.addDeleted(item);
            put(queue.id, Records.deletedQueue(queue));
        }

        @Override
        public void outgoing(Item.Outgoing item) {
            Outgoing outgoing = queues.addOutgoing(item);
            put(outgoing.queue.id, NetworkRecords.outgoing(outgoing));
        }

        @Override
        public void user(Item.User item) {
            User user = new User(ids.next(), Users.checkName(item.name()), item.password(), item.grants());
            put(user.recordId, Records.user(users.add(Users.key(user.name), user)));
        }

        @Override
        public void subscription(Item.Subscription item) {
            Queue queue = queues.addSubscription(item);
            put(queue.id, Records.subscription(requireNonNull(queue.subscription)));
        }

        @Override
        public void branch(Item.Branch item) {
            if (item.state() == InDoubt.State.PREPARED) {
                Branch branch = branches.add(item.id(), new Branch(item.id()));
                branch.preparedMs = item.sinceMs();
                branch.user = item.user();
            } else {
                boolean committed = item.state() == InDoubt.State.HEURISTICALLY_COMMITTED;
                put(ids.next(), Records.decision(item.id(), item.sinceMs(), committed, item.user()));
            }
        }

        /** One that is older than its queue marks nothing, and with a new id it would mark everything. */
        @Override
        public void purge(Item.Purge item) {
            Queue queue = queues.get(item.home());
            if (ImportedIds.follows(item.recordId(), queue.id)) {
                put(ids.keep(item.recordId(), queue.id), Records.purge(queue));
            }
        }

        @Override
        public void flight(Item.Flight item) {
            transfers.add(item.stream(), new Transfer(item, new TreeMap<>()));
        }

        @Override
        public void answer(Item.Answer item) {
            long id = ids.next();
            put(
                    id,
                    NetworkRecords.answer(
                            new Arrivals.Answer(id, item.sender(), item.stream(), item.number(), item.rejections())));
        }

        @Override
        public void receipt(Item.Receipt item) {
            put(ids.next(), NetworkRecords.receipt(item.client(), item.ticket()));
        }

        @Override
        public void peer(Item.Peer item) {
            put(ids.next(), NetworkRecords.machine(item.name(), item.identity()));
        }

        @Override
        public void listing(Item.Listing item) {
            Instant created = Instant.ofEpochMilli(item.createdMs());
            Instant modified = Instant.ofEpochMilli(item.modifiedMs());
            put(
                    ids.next(),
                    NetworkRecords.listing(
                            Listings.entry(item.path(), item.formatName(), item.properties(), created, modified)));
        }

        @Override
        public void postedId(Item.PostedId item) {
            put(ids.next(), NetworkRecords.seen(new SeenIds.Seen(item.queue(), item.id())));
        }

        @Override
        public void postedStream(Item.PostedStream item) {
            long id = ids.next();
            put(id, NetworkRecords.stream(new IncomingStreams.Progress(id, item.queue(), item.last())));
        }

        @Override
        public void message(Item.Message item) {
            addMessage(item);
        }
    }
}
