package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Grant;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.log.Log;
import io.lanner.log.LogReader;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.ReaderSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongFunction;

/**
 * The engine's records in the log. {@code docs/storage.md} draws each one.
 *
 * <p>A record's key is its id plus a high bit, and the key of a message's attempts is its id alone. A replay in key
 * order therefore meets all attempts first, and then every record after those that it refers to.
 */
final class Records {

    static final long MANAGER_ID = 0;
    static final long ID_LIMIT_ID = 1;
    static final long DEAD_LETTERS_ID = 2;
    static final long TRANSACTIONAL_DEAD_LETTERS_ID = 3;
    static final long SOURCE_JOURNAL_ID = 4;
    static final long FIRST_FREE_ID = 16;

    private static final long RECORD_BIT = 1L << (Log.KEY_BITS - 1);

    /** The flags of a queue or a topic. */
    private static final int PROVISIONAL = 1;

    private static final int UNICODE_NAME = 2;

    /** What the queue manager's own record holds. */
    record Manager(UUID id, long quotaKb, long lastQueueNumber) {}

    /** What a prepared branch's record holds: what it sent, received and moved away. */
    record Prepared(
            BranchId id, long sinceMs, List<Entry> sends, List<Place> removals, List<Place> discards, String user) {}

    record Place(Queue queue, long place) {}

    private Records() {}

    static long key(long id) {
        return RECORD_BIT | id;
    }

    static long attemptsKey(long id) {
        return id;
    }

    static boolean isAttempts(long key) {
        return (key & RECORD_BIT) == 0;
    }

    static long idOf(long key) {
        return key & ~RECORD_BIT;
    }

    /** Starts reading a record. Of a message, only the beginning is there. */
    static Decoder open(LogReader log, long key, byte[] beginning) {
        boolean mayGoOn = switch (RecordType.of(beginning[0])) {
            case BRANCH, SUBSCRIPTION, USER, FLIGHT, ANSWER, STREAM -> true;
            default -> false;
        };
        return new Decoder(mayGoOn ? log.read(key) : beginning);
    }

    static byte[] manager(UUID id, long quotaKb, long lastQueueNumber) {
        return new Encoder()
                .putByte(RecordType.MANAGER.code)
                .putUuid(id)
                .putLong(quotaKb)
                .putLong(lastQueueNumber)
                .toBytes();
    }

    static Manager readManager(Decoder in) {
        return new Manager(in.getUuid(), in.getLong(), in.getLong());
    }

    static byte[] idLimit(long limit) {
        return new Encoder().putByte(RecordType.ID_LIMIT.code).putLong(limit).toBytes();
    }

    static byte[] queue(Queue queue) {
        return queue(RecordType.QUEUE, queue);
    }

    /** Returns what replaces a queue's or a subscription's record until the last of its messages is gone. */
    static byte[] deletedQueue(Queue queue) {
        return queue(RecordType.DELETED_QUEUE, queue);
    }

    private static byte[] queue(RecordType type, Queue queue) {
        return new Encoder()
                .putByte(type.code)
                .putAddress(queue.address)
                .putMap(queue.settings.properties.asMap())
                .putLong(queue.number)
                .putLong(queue.createdMs)
                .putLong(queue.modifiedMs)
                .putByte((queue.provisional ? PROVISIONAL : 0) | (queue.unicodeName ? UNICODE_NAME : 0))
                .toBytes();
    }

    static Queue readQueue(long id, Decoder in) {
        Queue queue = new Queue(id, requireNonNull(in.getAddress()), readSettings(in), true);
        queue.number = in.getLong();
        queue.createdMs = in.getLong();
        queue.modifiedMs = in.getLong();
        int flags = in.getByte();
        queue.provisional = (flags & PROVISIONAL) != 0;
        queue.unicodeName = (flags & UNICODE_NAME) != 0;
        return queue;
    }

    /** Returns the record that marks a queue's messages with lower ids than its own as purged. */
    static byte[] purge(Queue queue) {
        return putQueueReference(new Encoder().putByte(RecordType.PURGE.code), queue)
                .toBytes();
    }

    /** Returns the queue that was purged, unless it has been deleted since. */
    static Optional<Queue> readPurge(Decoder in, Map<Long, Queue> queues) {
        return Optional.ofNullable(queues.get(in.getLong())).map(queue -> queue.child(in.getString()));
    }

    static byte[] topic(Topic topic) {
        return new Encoder()
                .putByte(RecordType.TOPIC.code)
                .putAddress(topic.address)
                .putMap(topic.settings.properties.asMap())
                .putByte(topic.unicodeName ? UNICODE_NAME : 0)
                .toBytes();
    }

    static Topic readTopic(long id, Decoder in) {
        Topic topic = new Topic(id, requireNonNull(in.getAddress()), readSettings(in), null);
        // A record of format 1 has no flags.
        byte[] flags = in.getRest();
        topic.unicodeName = flags.length > 0 && (flags[0] & UNICODE_NAME) != 0;
        return topic;
    }

    static byte[] subscription(Subscription subscription) {
        return new Encoder()
                .putByte(RecordType.SUBSCRIPTION.code)
                .putLong(subscription.topic().id)
                .putValue(subscription.key().clientId())
                .putValue(subscription.key().name())
                .putByte(subscription.kind() == ReaderSpec.Kind.SHARED_DURABLE ? 1 : 0)
                .putValue(subscription.selector().text())
                .putByte(subscription.noLocal() ? 1 : 0)
                .toBytes();
    }

    static Subscription readSubscription(Decoder in, LongFunction<Topic> topics) {
        Topic topic = topics.apply(in.getLong());
        Subscription.Key key = new Subscription.Key(true, in.getString(), in.getString());
        ReaderSpec.Kind kind = in.getByte() != 0 ? ReaderSpec.Kind.SHARED_DURABLE : ReaderSpec.Kind.DURABLE;
        return new Subscription(topic, key, kind, Selector.parse(in.getString()), in.getByte() != 0, null);
    }

    /** Returns a message's record up to its body, which follows. */
    static byte[] message(Entry entry, Content content) {
        return ContentRecords.put(putEntry(new Encoder().putByte(RecordType.MESSAGE.code), entry), content)
                .toBytes();
    }

    static byte[] placement(Entry entry) {
        return putEntry(new Encoder().putByte(RecordType.PLACEMENT.code), entry).toBytes();
    }

    /** Returns the record of a message that is in no queue by itself, up to its body, which follows. */
    static byte[] body(Content content) {
        return ContentRecords.put(new Encoder().putByte(RecordType.BODY.code), content)
                .toBytes();
    }

    /** Reads a message or a body record. */
    static Content content(byte[] record) {
        Decoder in = new Decoder(record);
        if (in.getByte() == RecordType.MESSAGE.code) {
            Fields.read(in);
        }
        return ContentRecords.read(in);
    }

    static Entry readEntry(Decoder in, LongFunction<Queue> queues) {
        Fields fields = Fields.read(in);
        Entry entry = new Entry(
                queues.apply(fields.queueId()).child(fields.suffix()),
                fields.priority(),
                fields.flags(),
                fields.size());
        entry.expiration = entry.isCopy() ? 0 : fields.time();
        entry.keptMs = entry.isCopy() ? fields.time() : 0;
        entry.dueMs = fields.dueMs();
        entry.group = fields.group();
        entry.bodyId = fields.bodyId();
        return entry;
    }

    /** Returns a prepared branch's record. What is not stored is left out, as it would not survive a restart. */
    static byte[] branch(Branch branch) {
        Unit unit = branch.unit;
        Encoder out = putBranchId(new Encoder().putByte(RecordType.BRANCH.code), branch.id)
                .putLong(branch.preparedMs);
        List<Entry> sends = stored(unit.sends);
        out.putInt(sends.size());
        sends.forEach(entry -> putEntry(out, entry));
        for (List<Entry> leaving : List.of(stored(unit.removals), stored(unit.discards))) {
            out.putInt(leaving.size());
            leaving.forEach(entry -> putQueueReference(out, entry.queue).putLong(entry.place()));
        }
        return out.putValue(branch.user).toBytes();
    }

    static Prepared readPrepared(Decoder in, LongFunction<Queue> queues) {
        BranchId id = readBranchId(in);
        long sinceMs = in.getLong();
        List<Entry> sends = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            sends.add(readEntry(in, queues));
        }
        return new Prepared(id, sinceMs, sends, readPlaces(in, queues), readPlaces(in, queues), readBranchUser(in));
    }

    static byte[] decision(BranchId id, long sinceMs, boolean committed, String user) {
        return putBranchId(new Encoder().putByte(RecordType.DECISION.code), id)
                .putLong(sinceMs)
                .putByte(committed ? 1 : 0)
                .putValue(user)
                .toBytes();
    }

    static Heuristics.Decision readDecision(long recordId, Decoder in) {
        return new Heuristics.Decision(recordId, readBranchId(in), in.getLong(), in.getByte() != 0, readBranchUser(in));
    }

    static byte[] user(User user) {
        Encoder out = new Encoder()
                .putByte(RecordType.USER.code)
                .putValue(user.name)
                .putValue(user.password.encode())
                .putInt(user.grants.size());
        user.grants.forEach(grant -> out.putValue(grant.right().name()).putValue(grant.pattern()));
        return out.toBytes();
    }

    static User readUser(long recordId, Decoder in) {
        String name = in.getString();
        PasswordHash password = PasswordHash.decode(in.getString());
        List<Grant> grants = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            grants.add(new Grant(Right.valueOf(in.getString()), in.getString()));
        }
        return new User(recordId, name, password, grants);
    }

    static QueueProperties readProperties(Decoder in) {
        Map<String, String> properties = new HashMap<>();
        in.getMap().forEach((name, value) -> properties.put(name, String.valueOf(value)));
        return QueueProperties.NONE.with(properties);
    }

    static List<Entry> stored(Collection<Entry> entries) {
        List<Entry> stored = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.is(Entry.STORED)) {
                stored.add(entry);
            }
        }
        return stored;
    }

    private static Encoder putBranchId(Encoder out, BranchId id) {
        return out.putInt(id.getFormatId())
                .putBytes(id.getGlobalTransactionId())
                .putBytes(id.getBranchQualifier());
    }

    private static BranchId readBranchId(Decoder in) {
        return new BranchId(in.getInt(), in.getBytes(), in.getBytes());
    }

    /** Format 1 kept no user, so its branches belong to the administrators. */
    private static String readBranchUser(Decoder in) {
        return in.isAtEnd() ? "" : in.getString();
    }

    private static List<Place> readPlaces(Decoder in, LongFunction<Queue> queues) {
        List<Place> places = new ArrayList<>();
        for (int count = in.getInt(); count > 0; count--) {
            places.add(new Place(queues.apply(in.getLong()).child(in.getString()), in.getLong()));
        }
        return places;
    }

    private static QueueSettings readSettings(Decoder in) {
        return new QueueSettings(readProperties(in));
    }

    private static Encoder putQueueReference(Encoder out, Queue queue) {
        return out.putLong(queue.id).putValue(queue.suffix);
    }

    private static Encoder putEntry(Encoder out, Entry entry) {
        putQueueReference(out, entry.queue)
                .putByte(entry.priority)
                .putInt(entry.flags)
                .putInt(entry.size);
        return out.putLong(entry.isCopy() ? entry.keptMs : entry.asStored(entry.expiration))
                .putLong(entry.asStored(entry.dueMs))
                .putLong(entry.group)
                .putLong(entry.bodyId);
    }

    private record Fields(
            long queueId,
            String suffix,
            int priority,
            int flags,
            int size,
            long time,
            long dueMs,
            long group,
            long bodyId) {
        static Fields read(Decoder in) {
            return new Fields(
                    in.getLong(),
                    in.getString(),
                    in.getByte(),
                    in.getInt(),
                    in.getInt(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong());
        }
    }
}
