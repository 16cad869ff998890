package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.InDoubt;
import io.lanner.api.QueueProperties;
import io.lanner.log.LogReader;
import io.lanner.spi.export.Item;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Headers;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a log's records into items, without starting a queue manager. It judges nothing that a start would: what has
 * expired or been purged is passed on as it is. It makes the most of a log that has lost some records: messages whose
 * queue is gone get a new one.
 */
public final class Exporter {
    private static final String SALVAGED = "salvaged-";
    private static final int USED = 0;

    private final LogReader log;
    private final Consumer<Item> items;
    private final Consumer<String> losses;
    private final Map<Long, Queue> queues = new HashMap<>();
    private final Map<Long, Topic> topics = new HashMap<>();
    private final Map<Long, Long> attempts = new HashMap<>();
    /** The messages that prepared branches have taken, by id. */
    private final Map<Long, Item.Held> taken = new HashMap<>();

    private final List<Records.Prepared> branches = new ArrayList<>();
    private final ExportedFlights flights = new ExportedFlights();
    private final SortedTable<Void> bodies = new SortedTable<>(1);

    /** The items that messages name, by their names, until they are passed on. Damage can bring back an earlier namesake. */
    private final Map<Object, Item> declarations = new LinkedHashMap<>();

    private final Set<Object> declared = new HashSet<>();

    /** Those that get new ids in an import come after those that keep theirs, so that its export has the same order. */
    private final Map<Object, Item> usersAndBranches = new LinkedHashMap<>();

    private final List<Item> purges = new ArrayList<>();

    /** What links and remote clients have left, in the order of its records. */
    private final List<Item> others = new ArrayList<>();

    /** The ids of the queues that stand in for lost ones. */
    private final Set<Long> lostQueues = new HashSet<>();

    private Records.@Nullable Manager manager;
    private long lastQueueNumber;
    private long nextId;

    private Exporter(LogReader log, Consumer<Item> items, Consumer<String> losses) {
        this.log = log;
        this.items = items;
        this.losses = losses;
        Catalog.systemQueues().forEach(queue -> queues.put(queue.id, queue));
    }

    /**
     * Passes on everything that is stored, describes what cannot be, and returns what else may follow from damage.
     *
     * @param isDamaged whether records may be missing, so that a body that nothing refers to may be a message whose
     *     branch or place was lost
     */
    public static List<String> export(LogReader log, boolean isDamaged, Consumer<Item> items, Consumer<String> losses) {
        Exporter exporter = new Exporter(log, items, losses);
        // Branches and flights come after the messages that they are about.
        log.replay((key, beginning) -> exporter.orLose(key, () -> exporter.visitAllButMessages(key, beginning)));
        exporter.exportManager(isDamaged);
        exporter.branches.forEach(exporter::declare);
        exporter.passOnDeclarations();
        exporter.purges.forEach(items);
        exporter.usersAndBranches.values().forEach(items);
        exporter.flights.declare().forEach(items);
        exporter.others.forEach(items);
        log.replay((key, beginning) -> exporter.orLose(key, () -> exporter.visitMessage(key, beginning)));
        exporter.branches.forEach(exporter::exportSends);
        exporter.flights.losses().forEach(losses);
        if (!isDamaged) {
            return List.of();
        }
        exporter.exportUnusedBodies();
        return exporter.flights.risksOfDamage();
    }

    /** Names a record for an operator. Its bytes may be damaged, so nothing that they say is certain. */
    public static String describe(long key, byte[] value) {
        String record = "Record " + Records.idOf(key);
        try {
            return Records.isAttempts(key) ? record : record + " (it seems to be " + describe(value) + ")";
        } catch (RuntimeException senseless) {
            return record;
        }
    }

    private static String describe(byte[] value) {
        return switch (RecordType.of(value[0])) {
            case MESSAGE, BODY -> {
                Headers headers = Records.content(value).message.headers();
                yield "message " + headers.id() + ", sent to '" + headers.destination() + "'";
            }
            case PLACEMENT -> "a message's place in a queue";
            case MANAGER, ID_LIMIT -> "the queue manager's own";
            case QUEUE, OUTGOING -> "a queue";
            case TOPIC -> "a topic";
            case SUBSCRIPTION -> "a subscription";
            case DELETED_QUEUE, PURGE -> "a purge or a deletion, whose messages may be back";
            case BRANCH, DECISION -> "an XA branch";
            case USER -> "a user";
            case FLIGHT -> "a transfer to a peer, whose messages may arrive there twice";
            case ANSWER -> "the answer to a peer's transfer, whose messages may arrive here twice";
            case RECEIPT -> "the receipt for a remote client's call, which may be applied twice";
            case SEEN -> "the id of a message from SRMP, which may arrive twice";
            case STREAM -> "the place of an SRMP stream, whose rest may be ignored or arrive twice";
            case MACHINE -> "a peer's identity";
            case LISTING -> "a directory entry";
        };
    }

    /** A record that was rescued under a damaged key may be a piece of something else. */
    private void orLose(long key, Runnable visit) {
        try {
            visit.run();
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            losses.accept("Record " + Records.idOf(key) + " makes no sense, and is lost: " + e);
        }
    }

    private void declare(Records.Prepared branch) {
        usersAndBranches.put(
                branch.id(), new Item.Branch(branch.id(), InDoubt.State.PREPARED, branch.sinceMs(), branch.user()));
        hold(branch.removals(), branch, Item.Role.RECEIVED);
        hold(branch.discards(), branch, Item.Role.MOVED_OUT);
    }

    private void hold(List<Records.Place> places, Records.Prepared branch, Item.Role role) {
        for (int index = 0; index < places.size(); index++) {
            taken.put(Entry.idOf(places.get(index).place()), new Item.Held(branch.id(), role, index));
        }
    }

    private void passOnDeclarations() {
        declarations.forEach((name, item) -> {
            if (declared.add(name)) {
                items.accept(item);
            }
        });
        declarations.clear();
    }

    private void visitAllButMessages(long key, byte[] beginning) {
        long id = Records.idOf(key);
        if (Records.isAttempts(key)) {
            attempts.put(id, new Decoder(beginning).getLong());
            return;
        }
        nextId = Math.max(nextId, id + 1);
        Decoder in = Records.open(log, key, beginning);
        Runnable export = switch (RecordType.of(in.getByte())) {
            case MANAGER -> () -> manager = Records.readManager(in);
            case ID_LIMIT -> () -> nextId = Math.max(nextId, in.getLong());
            case QUEUE -> () -> exportQueue(Records.readQueue(id, in));
            case DELETED_QUEUE -> () -> exportDeleted(Records.readQueue(id, in));
            case TOPIC -> () -> exportTopic(Records.readTopic(id, in));
            case SUBSCRIPTION -> () -> exportSubscription(id, Records.readSubscription(in, this::topic));
            case OUTGOING -> () -> exportOutgoing(NetworkRecords.readOutgoing(id, in));
            case USER -> () -> exportUser(Records.readUser(id, in));
            case PURGE ->
                () -> Records.readPurge(in, queues)
                        .ifPresent(queue -> purges.add(new Item.Purge(id, Items.homeOf(queue))));
            case BRANCH -> () -> branches.add(Records.readPrepared(in, this::queue));
            case DECISION -> () -> exportDecision(Records.readDecision(id, in));
            case FLIGHT -> () -> flights.add(NetworkRecords.readStoredFlight(id, in));
            case ANSWER -> () -> others.add(Items.of(NetworkRecords.readAnswer(id, in)));
            case RECEIPT -> () -> others.add(new Item.Receipt(in.getUuid(), in.getLong()));
            case MACHINE -> () -> others.add(new Item.Peer(in.getString(), in.getUuid()));
            case LISTING -> () -> others.add(Items.of(NetworkRecords.readListing(in)));
            case SEEN -> () -> others.add(Items.of(NetworkRecords.readSeen(in)));
            case STREAM -> () -> others.add(Items.of(NetworkRecords.readStream(id, in)));
            case BODY -> () -> bodies.insert(id);
            // The second pass takes these.
            case MESSAGE, PLACEMENT -> () -> {};
        };
        export.run();
    }

    private void visitMessage(long key, byte[] beginning) {
        Decoder in = new Decoder(beginning);
        byte type = in.getByte();
        if (Records.isAttempts(key) || (type != RecordType.MESSAGE.code && type != RecordType.PLACEMENT.code)) {
            return;
        }
        Entry entry = Records.readEntry(in, this::queue);
        entry.id = Records.idOf(key);
        entry.setAttempts(attempts.getOrDefault(entry.id, 0L));
        exportMessage(entry, taken.get(entry.id));
    }

    private void exportManager(boolean isDamaged) {
        Records.Manager stored = manager;
        if (stored == null) {
            stored = new Records.Manager(UUID.randomUUID(), QueueProperties.UNLIMITED, 0);
            if (isDamaged) {
                losses.accept("The queue manager has lost its quota and its identity, and gets a new identity. Its"
                        + " PRIVATE=, PUBLIC= and MACHINE= names change, and transactional messages that are in transit"
                        + " by SRMP may arrive twice.");
            }
        }
        long lastNumber = Math.max(lastQueueNumber, stored.lastQueueNumber());
        items.accept(new Item.Manager(stored.id(), stored.quotaKb(), lastNumber, nextId));
    }

    private void exportQueue(Queue queue) {
        queues.put(queue.id, queue);
        lastQueueNumber = Math.max(lastQueueNumber, queue.number);
        declarations.put(queue.address, Items.of(queue.id, queue));
    }

    private void exportDeleted(Queue queue) {
        queue.deleted = true;
        queues.put(queue.id, queue);
        lastQueueNumber = Math.max(lastQueueNumber, queue.number);
        declarations.put(queue.id, new Item.Deleted(queue.id, queue.address, queue.settings.properties));
    }

    private void exportOutgoing(Outgoing outgoing) {
        Queue queue = outgoing.queue;
        queues.put(queue.id, queue);
        declarations.put(
                queue.address,
                new Item.Outgoing(queue.id, queue.address, outgoing.machine, outgoing.paused, outgoing.basePriority));
    }

    private void exportDecision(Heuristics.Decision decision) {
        usersAndBranches.put(
                decision.branch(),
                new Item.Branch(decision.branch(), decision.state(), decision.sinceMs(), decision.user()));
    }

    private void exportUser(User user) {
        usersAndBranches.put(Users.key(user.name), new Item.User(user.name, user.password, user.grants));
    }

    private void exportTopic(Topic topic) {
        topics.put(topic.id, topic);
        declarations.put(topic.address, Items.of(topic));
    }

    private void exportSubscription(long id, Subscription subscription) {
        queues.put(id, subscription.newQueue(id));
        // An earlier namesake's place may be before this one's topic.
        declarations.remove(subscription.key());
        declarations.put(
                subscription.key(),
                new Item.Subscription(
                        id,
                        subscription.topic().address,
                        subscription.key().clientId(),
                        subscription.key().name(),
                        subscription.kind() == ReaderSpec.Kind.SHARED_DURABLE,
                        subscription.selector().text(),
                        subscription.noLocal()));
    }

    private void exportSends(Records.Prepared branch) {
        for (Entry entry : branch.sends()) {
            exportMessage(
                    entry, new Item.Held(branch.id(), entry.is(Entry.MOVING) ? Item.Role.MOVED_IN : Item.Role.SENT, 0));
        }
    }

    private void exportUnusedBodies() {
        for (long id = 0; bodies.seek(id + 1); ) {
            id = bodies.key();
            if (bodies.get(USED) == 0) {
                Entry entry = new Entry(queue(0), 0, 0, 0);
                entry.bodyId = id;
                exportMessage(entry, null);
            }
        }
    }

    private void exportMessage(Entry entry, Item.@Nullable Held held) {
        if (entry.bodyId != 0) {
            if (!bodies.find(entry.bodyId)) {
                losses.accept("A message in '" + entry.queue.address + "' is lost with its body, record " + entry.bodyId
                        + ".");
                return;
            }
            bodies.set(USED, 1);
        }
        Content content = Records.content(log.read(Records.key(entry.contentId())));
        passOnDeclarations();
        items.accept(new Item.Message(
                entry.id,
                Items.homeOf(entry.queue),
                content.message,
                Items.historyOf(entry),
                lostQueues.contains(entry.queue.id) ? null : Items.termsOf(entry),
                content.deadLetter,
                held,
                held == null ? flights.match(entry) : null));
    }

    private Queue queue(long id) {
        if (!queues.containsKey(id)) {
            Address address = Address.queue(SALVAGED + id);
            losses.accept("Some messages have lost their queue. Their new one is '" + address + "'.");
            Queue queue = new Queue(id, address, QueueSettings.KEEPS_ALL, true);
            queues.put(id, queue);
            lostQueues.add(id);
            declarations.putIfAbsent(address, Items.of(0, queue));
        }
        return requireNonNull(queues.get(id));
    }

    private Topic topic(long id) {
        if (!topics.containsKey(id)) {
            Address address = Address.topic(SALVAGED + id);
            losses.accept("Some subscriptions have lost their topic. Their new one is '" + address + "'.");
            Topic topic = new Topic(id, address, QueueSettings.DEFAULT, null);
            topics.put(id, topic);
            declarations.putIfAbsent(address, Items.of(topic));
        }
        return requireNonNull(topics.get(id));
    }
}
