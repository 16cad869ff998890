package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.selector.Selector;
import io.lanner.spi.BranchId;
import io.lanner.spi.DeadLetter;
import io.lanner.spi.Decoder;
import io.lanner.spi.Encoder;
import io.lanner.spi.Envelope;
import io.lanner.spi.ReaderSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;

/**
 * The engine's records in the log. {@code docs/storage.md} draws each one.
 *
 * <p>A record's key is its id plus a high bit, and the key of a message's attempts is its id alone. A replay in key
 * order therefore meets all attempts first, and then every record after those that it refers to.
 */
final class Records {
    static final byte IDENTITY = 'I';
    static final byte ID_LIMIT = 'L';
    static final byte QUEUE = 'Q';
    static final byte TOPIC = 'T';
    static final byte SUBSCRIPTION = 'S';
    static final byte MESSAGE = 'M';
    static final byte PLACEMENT = 'P';
    static final byte BODY = 'B';
    static final byte BRANCH = 'X';

    static final long IDENTITY_ID = 0;
    static final long ID_LIMIT_ID = 1;
    static final long DEAD_LETTERS_ID = 2;
    static final long TRANSACTIONAL_DEAD_LETTERS_ID = 3;

    private static final long RECORD_BIT = 1L << (Log.KEY_BITS - 1);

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

    static byte[] identity(UUID id) {
        return new Encoder().putByte(IDENTITY).putUuid(id).toBytes();
    }

    static byte[] idLimit(long limit) {
        return new Encoder().putByte(ID_LIMIT).putLong(limit).toBytes();
    }

    static byte[] queue(Queue queue) {
        return new Encoder()
                .putByte(QUEUE)
                .putAddress(queue.address)
                .putMap(queue.settings.asMap())
                .toBytes();
    }

    static Queue readQueue(long id, Decoder in) {
        return new Queue(id, requireNonNull(in.getAddress()), readSettings(in), true);
    }

    static byte[] topic(Topic topic) {
        return new Encoder()
                .putByte(TOPIC)
                .putAddress(topic.address)
                .putMap(topic.settings.asMap())
                .toBytes();
    }

    static Topic readTopic(long id, Decoder in) {
        return new Topic(id, requireNonNull(in.getAddress()), readSettings(in), null);
    }

    static byte[] subscription(Subscription subscription) {
        return new Encoder()
                .putByte(SUBSCRIPTION)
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
        Encoder out = putEntry(new Encoder().putByte(MESSAGE), entry);
        DeadLetter dead = content.deadLetter;
        if (dead != null) {
            out.putValue(dead.queue())
                    .putInt(dead.messageClass())
                    .putValue(dead.reason())
                    .putInt(dead.attempts());
        }
        return out.putBytes(content.message.head()).toBytes();
    }

    static byte[] placement(Entry entry) {
        return putEntry(new Encoder().putByte(PLACEMENT), entry).toBytes();
    }

    /** Returns the record of a message that is in no queue by itself, up to its body, which follows. */
    static byte[] body(Envelope message) {
        return new Encoder().putByte(BODY).putBytes(message.head()).toBytes();
    }

    /** Reads a message or a body record. */
    static Content content(byte[] record) {
        Decoder in = new Decoder(record);
        DeadLetter dead = null;
        if (in.getByte() == MESSAGE && (Fields.read(in).flags() & Entry.DEAD) != 0) {
            dead = new DeadLetter(in.getString(), in.getInt(), in.getString(), in.getInt());
        }
        return new Content(new Envelope(in.getBytes(), in.getRest()), dead);
    }

    static Entry readEntry(Decoder in, LongFunction<Queue> queues) {
        Fields fields = Fields.read(in);
        Entry entry = new Entry(queues.apply(fields.queueId()), fields.priority(), fields.flags(), fields.size());
        entry.expiration = fields.expiration();
        entry.dueMs = fields.dueMs();
        entry.group = fields.group();
        entry.bodyId = fields.bodyId();
        return entry;
    }

    /** Returns a prepared branch's record. What is not stored is left out, as it would not survive a restart. */
    static byte[] branch(BranchId id, Unit unit) {
        Encoder out = new Encoder().putByte(BRANCH);
        out.putInt(id.getFormatId()).putBytes(id.getGlobalTransactionId()).putBytes(id.getBranchQualifier());
        List<Entry> sends = stored(unit.sends);
        out.putInt(sends.size());
        sends.forEach(entry -> putEntry(out, entry));
        List<Entry> removals = stored(unit.removals);
        out.putInt(removals.size());
        removals.forEach(entry -> out.putLong(entry.queue.id).putLong(entry.place()));
        return out.toBytes();
    }

    /** Reads a prepared branch, and takes the messages that it received out of their backlogs. */
    static Branch readBranch(long recordId, Decoder in, LongFunction<Queue> queues) {
        Branch branch = new Branch(new BranchId(in.getInt(), in.getBytes(), in.getBytes()));
        for (int count = in.getInt(); count > 0; count--) {
            branch.unit.sends.add(readEntry(in, queues));
        }
        for (int count = in.getInt(); count > 0; count--) {
            branch.unit.removals.add(queues.apply(in.getLong()).backlog.take(in.getLong()));
        }
        branch.recordId = recordId;
        branch.state = Branch.State.PREPARED;
        return branch;
    }

    static List<Entry> stored(List<Entry> entries) {
        List<Entry> stored = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            if (entry.is(Entry.STORED)) {
                stored.add(entry);
            }
        }
        return stored;
    }

    private static QueueSettings readSettings(Decoder in) {
        Map<String, String> properties = new HashMap<>();
        in.getMap().forEach((name, value) -> properties.put(name, String.valueOf(value)));
        return QueueSettings.DEFAULT.with(properties);
    }

    private static Encoder putEntry(Encoder out, Entry entry) {
        out.putLong(entry.queue.id).putByte(entry.priority).putByte(entry.flags).putInt(entry.size);
        return out.putLong(entry.expiration)
                .putLong(entry.dueMs)
                .putLong(entry.group)
                .putLong(entry.bodyId);
    }

    private record Fields(
            long queueId, int priority, int flags, int size, long expiration, long dueMs, long group, long bodyId) {
        static Fields read(Decoder in) {
            return new Fields(
                    in.getLong(),
                    in.getByte(),
                    in.getByte(),
                    in.getInt(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong());
        }
    }
}
