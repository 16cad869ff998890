package io.lanner.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.DeadLetter;
import io.lanner.api.Grant;
import io.lanner.api.MessageClass;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.StreamMark;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.transfer.TransferBatch;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Pins the bytes of every stored record. Users' stores hold them, so a change here needs a new format and a migration. */
class StoredRecordsTest {
    private static final UUID ONE = new UUID(0x0102030405060708L, 0x090a0b0c0d0e0f10L);
    private static final UUID TWO = new UUID(0x1112131415161718L, 0x191a1b1c1d1e1f20L);
    private static final Address ORDERS = Address.queue("orders");
    private static final QueueProperties PROPERTIES = QueueProperties.NONE.with(Map.of("quota", "77"));
    private static final BranchId XID = new BranchId(9, new byte[] {1, 2}, new byte[] {3});
    private static final Envelope MESSAGE = Envelope.of(
            new Headers(
                    new MessageId(ONE, 5),
                    6,
                    3000,
                    2000,
                    1000,
                    BodyType.BYTES,
                    ORDERS,
                    Address.topic("replies"),
                    "correlation",
                    "type",
                    Map.of(Headers.GROUP, "g")),
            new byte[] {7, 8});
    private static final DeadLetter DEAD = new DeadLetter(
            new DeadLetter.Origin(DeadLetter.Kind.DURABLE_SUBSCRIPTION, "news;c/s", Optional.of("c")),
            MessageClass.NACK_RECEIVE_REJECTED,
            "why",
            3,
            Optional.of(Instant.ofEpochMilli(4000)),
            Optional.of("error"));

    @Test
    void everyRecordHasItsPinnedBytes() throws IOException {
        Queue queue = new Queue(20, ORDERS, new QueueSettings(PROPERTIES), true);
        queue.number = 2;
        queue.createdMs = 100;
        queue.modifiedMs = 200;
        queue.provisional = true;
        queue.unicodeName = true;
        Topic topic = new Topic(21, Address.topic("news"), new QueueSettings(PROPERTIES), null);
        topic.unicodeName = true;
        Entry entry = new Entry(queue.child("sub"), 6, 0x01020337, 99);
        entry.id = 30;
        entry.expiration = 3000;
        entry.dueMs = 2000;
        entry.group = 41;
        entry.bodyId = 29;
        Branch branch = new Branch(XID);
        branch.preparedMs = 500;
        branch.user = "ann";
        branch.unit.sends.add(entry);
        branch.unit.removals.add(entry);
        Entry moved = new Entry(queue, 9, Entry.STORED, 1);
        moved.id = 31;
        branch.unit.discards.add(moved);
        Outgoing outgoing = new Outgoing(22, Address.queue("b\\private$\\orders"), "b");
        outgoing.paused = true;
        outgoing.basePriority = -3;
        PasswordHash password = PasswordHash.decode("pbkdf2-sha256:1:" + "ab".repeat(16) + ":" + "cd".repeat(32));
        Map<String, byte[]> records = new LinkedHashMap<>();
        records.put("manager", Records.manager(ONE, 10, 11));
        records.put("idLimit", Records.idLimit(12));
        records.put("queue", Records.queue(queue));
        records.put("deletedQueue", Records.deletedQueue(queue));
        records.put("topic", Records.topic(topic));
        records.put(
                "subscription",
                Records.subscription(new Subscription(
                        topic,
                        new Subscription.Key(true, "c", "s"),
                        ReaderSpec.Kind.SHARED_DURABLE,
                        Selector.parse("a = 1"),
                        false,
                        null)));
        records.put("purge", Records.purge(queue.child("sub")));
        records.put("message", Records.message(entry, new Content(MESSAGE, null)));
        records.put("placement", Records.placement(entry));
        records.put("body", Records.body(new Content(MESSAGE, DEAD)));
        records.put("branch", Records.branch(branch));
        records.put("decision", Records.decision(XID, 600, true, "ann"));
        records.put("user", Records.user(new User(23, "ann", password, List.of(new Grant(Right.SEND, "o*")))));
        records.put("request", NetworkRecords.receipt(TWO, 13));
        records.put("outgoing", NetworkRecords.outgoing(outgoing));
        records.put("batch", NetworkRecords.flight(new Flight(24, "b", TWO, 14, new TreeMap<>(Map.of(2, entry)))));
        records.put(
                "answer",
                NetworkRecords.answer(new Arrivals.Answer(
                        25,
                        ONE,
                        TWO,
                        15,
                        List.of(
                                new TransferBatch.Rejection(1, null, "later"),
                                new TransferBatch.Rejection(2, MessageClass.NACK_BAD_DST_Q, "no")))));
        records.put("peer", NetworkRecords.machine("b", TWO));
        records.put(
                "listing",
                NetworkRecords.listing(Listings.entry(
                        "b\\prices",
                        "PUBLIC=" + TWO,
                        PROPERTIES,
                        Instant.ofEpochMilli(100),
                        Instant.ofEpochMilli(200))));
        records.put("seenId", NetworkRecords.seen(new SeenIds.Seen(ORDERS, new MessageId(TWO, 16))));
        records.put(
                "stream",
                NetworkRecords.stream(new IncomingStreams.Progress(
                        26, ORDERS, new StreamMark("uid:x\\1", 17, Address.queue("receipts")))));

        try (InputStream pinned = getClass().getResourceAsStream("/stored-records.txt")) {
            assertThat(lines(records)).isEqualToNormalizingNewlines(new String(pinned.readAllBytes(), UTF_8));
        }
        assertThat(records.values().stream().map(bytes -> RecordType.of(bytes[0])))
                .containsExactlyInAnyOrder(RecordType.values());
    }

    private static String lines(Map<String, byte[]> records) {
        return records.entrySet().stream()
                .map(record -> record.getKey() + " " + HexFormat.of().formatHex(record.getValue()) + "\n")
                .collect(Collectors.joining());
    }
}
