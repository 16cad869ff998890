package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.InDoubt;
import io.lanner.spi.Address;
import io.lanner.spi.Decoder;
import io.lanner.spi.Headers;
import io.lanner.spi.Item;
import io.lanner.spi.ReaderSpec;
import io.lanner.support.SortedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a log's records into items, without starting a queue manager. It makes the most of a log that has lost some:
 * messages whose queue is gone get a new one.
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
    private final SortedTable<Void> bodies = new SortedTable<>(1);

    /** The items that messages name, by their names, until they are passed on. Damage can bring back an earlier namesake. */
    private final Map<Object, Item> declarations = new LinkedHashMap<>();

    private final Set<Object> declared = new HashSet<>();

    private Exporter(LogReader log, Consumer<Item> items, Consumer<String> losses) {
        this.log = log;
        this.items = items;
        this.losses = losses;
        Catalog.systemQueues().forEach(queue -> queues.put(queue.id, queue));
    }

    /**
     * Passes on everything that is stored, and describes what cannot be.
     *
     * @param isDamaged whether a body that nothing refers to may be a message whose branch or place was lost
     */
    public static void export(LogReader log, boolean isDamaged, Consumer<Item> items, Consumer<String> losses) {
        Exporter exporter = new Exporter(log, items, losses);
        // Purges and branches come after the messages that they are about.
        log.replay((key, beginning) -> exporter.orLose(key, () -> exporter.visitAllButMessages(key, beginning)));
        exporter.branches.forEach(exporter::declare);
        exporter.passOnDeclarations();
        log.replay((key, beginning) -> exporter.orLose(key, () -> exporter.visitMessage(key, beginning)));
        exporter.branches.forEach(exporter::exportSends);
        if (isDamaged) {
            exporter.exportUnusedBodies();
        }
    }

    /** Names a record for an operator. Its bytes may be damaged, so nothing that they say is certain. */
    public static String describe(long key, byte[] value) {
        String record = "Record " + Records.idOf(key);
        try {
            Headers headers = Records.content(value).message.headers();
            return record + " (it seems to be message " + headers.id() + ", sent to '" + headers.destination() + "')";
        } catch (RuntimeException notAMessage) {
            return record;
        }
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
        declarations.put(
                branch.id(), new Item.Branch(branch.id(), InDoubt.State.PREPARED, branch.sinceMs(), branch.user()));
        hold(branch.removals(), new Item.Held(branch.id(), Item.Role.RECEIVED));
        hold(branch.discards(), new Item.Held(branch.id(), Item.Role.MOVED_OUT));
    }

    private void hold(List<Records.Place> places, Item.Held held) {
        places.forEach(at -> taken.put(Entry.idOf(at.place()), held));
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
        Decoder in = Records.open(log, key, beginning);
        switch (RecordType.of(in.getByte())) {
            case MANAGER ->
                declarations.put(id, new Item.Settings(Records.readManager(in).quotaKb()));
            case QUEUE -> exportQueue(Records.readQueue(id, in));
            case DELETED_QUEUE -> queues.computeIfAbsent(id, missing -> Records.readQueue(id, in)).deleted = true;
            case TOPIC -> exportTopic(Records.readTopic(id, in));
            case SUBSCRIPTION -> exportSubscription(id, Records.readSubscription(in, this::topic));
            case OUTGOING -> exportOutgoing(NetworkRecords.readOutgoing(id, in));
            case USER -> exportUser(Records.readUser(id, in));
            case PURGE -> Records.readPurge(in, queues).ifPresent(queue -> queue.purgedBelow = id);
            case BODY -> bodies.insert(id);
            case BRANCH -> branches.add(Records.readPrepared(in, this::queue));
            case DECISION -> {
                Heuristics.Decision decision = Records.readDecision(id, in);
                declarations.put(
                        decision.branch(),
                        new Item.Branch(decision.branch(), decision.state(), decision.sinceMs(), decision.user()));
            }
            default -> {}
        }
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

    private void exportQueue(Queue queue) {
        queues.put(queue.id, queue);
        declarations.put(
                queue.address,
                new Item.Destination(queue.address, queue.settings.properties, queue.createdMs, queue.modifiedMs));
    }

    private void exportOutgoing(Outgoing outgoing) {
        Queue queue = outgoing.queue;
        queues.put(queue.id, queue);
        declarations.put(
                queue.address,
                new Item.Outgoing(queue.address, outgoing.machine, outgoing.paused, outgoing.basePriority));
    }

    private void exportUser(User user) {
        declarations.put(Users.key(user.name), new Item.User(user.name, user.password, user.grants));
    }

    private void exportTopic(Topic topic) {
        topics.put(topic.id, topic);
        declarations.put(topic.address, new Item.Destination(topic.address, topic.settings.properties, 0, 0));
    }

    private void exportSubscription(long id, Subscription subscription) {
        queues.put(id, subscription.newQueue(id));
        declarations.put(
                subscription.key(),
                new Item.Subscription(
                        subscription.topic().address,
                        subscription.key().clientId(),
                        subscription.key().name(),
                        subscription.kind() == ReaderSpec.Kind.SHARED_DURABLE,
                        subscription.selector().text(),
                        subscription.noLocal()));
    }

    private void exportSends(Records.Prepared branch) {
        for (Entry entry : branch.sends()) {
            // It gets its place at the commit, so no purge has marked it.
            entry.id = Long.MAX_VALUE;
            exportMessage(
                    entry, new Item.Held(branch.id(), entry.is(Entry.MOVING) ? Item.Role.MOVED_IN : Item.Role.SENT));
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
        Queue queue = entry.queue;
        boolean hasBody = entry.bodyId == 0 || bodies.find(entry.bodyId);
        if (entry.bodyId != 0 && hasBody) {
            bodies.set(USED, 1);
        }
        if (queue.lossOf(entry, 0) != null) {
            return;
        }
        if (!hasBody) {
            losses.accept("A message in '" + queue.address + "' is lost with its body, record " + entry.bodyId + ".");
            return;
        }
        Content content = Records.content(log.read(Records.key(entry.contentId())));
        Subscription subscription = queue.parent.subscription;
        Item.Home home = subscription == null
                ? new Item.Home(queue.parent.address.name(), null, queue.suffix)
                : new Item.Home(subscription.key().name(), subscription.key().clientId(), queue.suffix);
        Item.History history = new Item.History(
                entry.is(Entry.TRANSACTIONAL),
                entry.is(Entry.FIRST_IN_TRANSACTION),
                entry.is(Entry.LAST_IN_TRANSACTION),
                entry.hops(),
                entry.deliveries,
                entry.strikes);
        passOnDeclarations();
        items.accept(new Item.Message(home, content.message, history, content.deadLetter, held));
    }

    private Queue queue(long id) {
        if (!queues.containsKey(id)) {
            Address address = Address.queue(SALVAGED + id);
            losses.accept("Some messages have lost their queue. Their new one is '" + address + "'.");
            exportQueue(new Queue(id, address, QueueSettings.KEEPS_ALL, true));
        }
        return requireNonNull(queues.get(id));
    }

    private Topic topic(long id) {
        if (!topics.containsKey(id)) {
            Address address = Address.topic(SALVAGED + id);
            losses.accept("Some subscriptions have lost their topic. Their new one is '" + address + "'.");
            exportTopic(new Topic(id, address, QueueSettings.DEFAULT, null));
        }
        return requireNonNull(topics.get(id));
    }
}
