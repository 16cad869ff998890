package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.InDoubt;
import io.lanner.api.QueueProperties;
import io.lanner.api.Values;
import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.Encoder;
import io.lanner.spi.Item;
import io.lanner.spi.ReaderSpec;
import io.lanner.support.Threads;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** Writes items to an empty log, as the records of a queue manager with an identity of its own. */
public final class Importer {
    private static final int BATCH_BYTES = 4 << 20;
    /** About what a record takes besides its message. */
    private static final int RECORD_BYTES = 128;

    private final Log log;
    private final long nowMs;
    private final Map<Address, Queue> queues = new HashMap<>();
    private final Map<Address, Topic> topics = new HashMap<>();
    private final Map<Subscription.Key, Queue> subscriptions = new HashMap<>();
    private final Map<BranchId, Branch> branches = new LinkedHashMap<>();
    private final Map<String, User> users = new HashMap<>();
    private Change batch = new Change();
    private long batchBytes;
    private long nextId = Records.FIRST_FREE_ID;
    private long lastQueueNumber;
    private long quotaKb = QueueProperties.UNLIMITED;

    /** Takes the time from which the retention of dead letters and journals' copies counts. */
    public Importer(Log log, long nowMs) {
        this.nowMs = nowMs;
        this.log = log;
        Catalog.systemQueues().forEach(queue -> queues.put(queue.address, queue));
    }

    /** Takes the next item, and refuses one that repeats an earlier one or names one that has not come. */
    public void add(Item item) {
        if (item instanceof Item.Message message) {
            addMessage(message);
        } else if (item instanceof Item.Destination destination) {
            addDestination(destination);
        } else if (item instanceof Item.Subscription subscription) {
            addSubscription(subscription);
        } else if (item instanceof Item.Outgoing outgoing) {
            addOutgoing(outgoing);
        } else if (item instanceof Item.User user) {
            addUser(user);
        } else if (item instanceof Item.Branch branch) {
            addBranch(branch);
        } else if (item instanceof Item.Settings settings) {
            quotaKb = Values.quota("The queue manager's quota", Long.toString(settings.quotaKb()));
        }
        batchBytes += RECORD_BYTES;
        if (batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    /** Writes what is left. Everything is on disk when this returns. */
    public void finish() {
        branches.forEach((id, branch) -> put(nextId++, Records.branch(branch)));
        put(Records.MANAGER_ID, Records.manager(UUID.randomUUID(), quotaKb, lastQueueNumber));
        put(Records.ID_LIMIT_ID, Records.idLimit(nextId));
        flush();
    }

    private void addDestination(Item.Destination item) {
        Address address = item.address();
        QueueSettings settings = new QueueSettings(item.properties());
        if (address.isTopic()) {
            Topic topic = new Topic(nextId++, address, settings, null);
            declare(topics, address, topic);
            put(topic.id, Records.topic(topic));
            return;
        }
        FormatName name = FormatName.parse(address.name());
        if (name.isSystem() || !name.equals(name.asLocalPath())) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because("'" + address + "' is no path of a local queue.");
        }
        Queue queue = new Queue(nextId++, address, settings, true);
        queue.number = ++lastQueueNumber;
        queue.createdMs = item.createdMs();
        queue.modifiedMs = item.modifiedMs();
        declare(queues, address, queue);
        put(queue.id, Records.queue(queue));
    }

    private void addSubscription(Item.Subscription item) {
        Subscription subscription = new Subscription(
                declared(topics, item.topic()),
                new Subscription.Key(true, item.clientId(), item.name()),
                item.shared() ? ReaderSpec.Kind.SHARED_DURABLE : ReaderSpec.Kind.DURABLE,
                Selector.parse(item.selector()),
                item.noLocal(),
                null);
        Queue queue = subscription.newQueue(nextId++);
        declare(subscriptions, subscription.key(), queue);
        put(queue.id, Records.subscription(subscription));
    }

    private void addOutgoing(Item.Outgoing item) {
        Outgoing outgoing = new Outgoing(nextId++, item.destination(), item.machine());
        outgoing.paused = item.paused();
        outgoing.basePriority = item.basePriority();
        declare(queues, item.destination(), outgoing.queue);
        put(outgoing.queue.id, NetworkRecords.outgoing(outgoing));
    }

    private void addUser(Item.User item) {
        User user = new User(nextId++, Users.checkName(item.name()), item.password(), item.grants());
        declare(users, Users.key(user.name), user);
        put(user.recordId, Records.user(user));
    }

    private void addBranch(Item.Branch item) {
        if (item.state() == InDoubt.State.PREPARED) {
            Branch branch = new Branch(item.id());
            branch.preparedMs = item.sinceMs();
            branch.user = item.user();
            declare(branches, item.id(), branch);
        } else {
            put(
                    nextId++,
                    Records.decision(
                            item.id(),
                            item.sinceMs(),
                            item.state() == InDoubt.State.HEURISTICALLY_COMMITTED,
                            item.user()));
        }
    }

    private void addMessage(Item.Message item) {
        Entry entry = entryOf(item);
        Content content = new Content(item.message(), item.deadLetter());
        Item.Held held = item.held();
        Item.Role role = held == null ? null : held.role();
        Unit unit = held == null ? new Unit() : declared(branches, held.branch()).unit;
        batchBytes += entry.size;
        if (role == Item.Role.SENT || role == Item.Role.MOVED_IN) {
            entry.flags |= role == Item.Role.MOVED_IN ? Entry.MOVING : 0;
            entry.bodyId = nextId++;
            put(entry.bodyId, Records.body(content), item.message().body());
            unit.sends.add(entry);
            return;
        }
        entry.id = nextId++;
        if (held != null || entry.deliveries > 0) {
            // It has been due once, whatever the clock says now.
            entry.dueMs = 0;
        }
        put(entry.id, Records.message(entry, content), item.message().body());
        if (entry.deliveries > 0) {
            batch.put(
                    Records.attemptsKey(entry.id),
                    new Encoder().putLong(entry.attempts()).toBytes());
        }
        (role == Item.Role.RECEIVED ? unit.removals : unit.discards).add(entry);
    }

    private Entry entryOf(Item.Message item) {
        Queue queue = queueOf(item.home());
        Item.History history = item.history();
        int flags = Entry.flags(true, history.transactional(), history.first(), history.last(), history.hops())
                | (item.deadLetter() != null ? Entry.DEAD : 0);
        boolean isCopy = item.deadLetter() != null || queue.isReadOnly();
        Entry entry = isCopy ? Entry.of(queue, item.message(), flags) : Entry.asSent(queue, item.message(), flags);
        entry.keptMs = nowMs;
        entry.deliveries = history.deliveries();
        entry.strikes = history.failures();
        return entry;
    }

    private Queue queueOf(Item.Home home) {
        Queue parent = home.clientId() == null
                ? declared(queues, new Address(Address.Kind.QUEUE, home.name()))
                : declared(subscriptions, new Subscription.Key(true, home.clientId(), home.name()));
        return home.suffix().isEmpty()
                ? parent
                : parent.child(FormatName.parse("queue;" + home.suffix()).suffix());
    }

    private void put(long id, byte[] first, byte[]... more) {
        batch.put(Records.key(id), first, more);
    }

    private void flush() {
        Threads.await(log.append(batch.refusable()));
        batch = new Change();
        batchBytes = 0;
    }

    private static <K, V> void declare(Map<K, V> known, K name, V value) {
        if (known.putIfAbsent(name, value) != null) {
            throw ErrorCode.MQ_ERROR_QUEUE_EXISTS.because("'" + name + "' is declared twice.");
        }
    }

    private static <K, V> V declared(Map<K, V> known, K name) {
        V value = known.get(name);
        if (value == null) {
            throw ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because("'" + name + "' has not been declared.");
        }
        return value;
    }
}
