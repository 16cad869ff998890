package io.lanner.engine;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.Maintenance;
import io.lanner.log.Log;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import io.lanner.store.JournalStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a restart keeps of a queue manager by itself, its export keeps too. */
class ExportTest extends EngineFixture {
    private static final BranchId BRANCH = new BranchId(7, new byte[] {1}, new byte[] {1});
    private static final Map<String, Object> ASKS_DEAD_LETTER =
            Map.of(MsmqProperties.JOURNAL, MsmqProperties.JOURNAL_DEAD_LETTER);

    @Test
    void formatNamesAndLookupIdsStayAndNoneIsGivenAgain() throws IOException {
        Address deleted = Address.queue("deleted");
        declare(deleted, Map.of());
        declare(Address.queue(".\\public"), Map.of());
        String unused = info(deleted).formatName();
        session.admin().deleteQueue(deleted).join();
        send("waits", "received");
        long reader = reader(ORDERS);
        Scope.Local open = newWork();
        long waits = take(reader, open).lookupId();
        long received = take(reader, Scope.NONE).lookupId();
        UUID identity = session.managerId();
        String[] names = session.admin().listQueues().join().stream()
                .map(QueueInfo::formatName)
                .toArray(String[]::new);

        exportAndImport();

        assertThat(session.managerId()).isEqualTo(identity);
        assertThat(session.admin().listQueues().join())
                .extracting(QueueInfo::formatName)
                .containsExactlyInAnyOrder(names);
        declare(deleted, Map.of());
        assertThat(info(deleted).formatName()).isNotIn((Object[]) names).isNotEqualTo(unused);
        send("new");
        reader = reader(ORDERS);
        assertThat(take(reader, Scope.NONE).lookupId()).isEqualTo(waits);
        assertThat(take(reader, Scope.NONE).lookupId()).isGreaterThan(received);
    }

    @Test
    void aPurgedMessageInAPreparedBranchBecomesItsDeadLetterAtTheRollback() throws IOException {
        send(Scope.NONE, message("purged", 0, ASKS_DEAD_LETTER), Delivery.RECOVERABLE);
        long reader = reader(ORDERS);
        prepareTaking(reader);
        session.purge(reader).join();
        send("later");

        exportAndImport();
        session.branches().rollback(BRANCH).join();

        assertDeadLetter("purged", MessageClass.NACK_Q_PURGED);
        assertThat(drain(ORDERS)).containsExactly("later");
    }

    @Test
    void aDeletedQueuesMessageBecomesItsDeadLetterAndStaysOutOfItsNamesake() throws IOException {
        send(Scope.NONE, message("deleted", 0, ASKS_DEAD_LETTER), Delivery.RECOVERABLE);
        take(reader(ORDERS), newWork());
        session.admin().deleteQueue(ORDERS).join();
        declare(ORDERS, Map.of());
        send("later");

        exportAndImport();

        assertDeadLetter("deleted", MessageClass.NACK_Q_DELETED);
        assertThat(drain(ORDERS)).containsExactly("later");
    }

    @Test
    void aRollbackMakesDeadLettersInTheOrderThatTheBranchTookThem() throws IOException {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        send(Scope.NONE, message("older", 0, Map.of()), Delivery.RECOVERABLE);
        send(Scope.NONE, message("newer", 0, Map.of("first", true)), Delivery.RECOVERABLE);
        prepareTaking(reader(ORDERS, "first"), reader(ORDERS));

        exportAndImport();
        session.branches().rollback(BRANCH).join();

        await().until(() -> info(Address.DEAD_LETTERS).messages() == 2);
        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("newer", "older");
    }

    @Test
    void aProvisionalQueueCanStillGetItsKind() throws IOException {
        Address named = Address.queue("named");
        session.admin()
                .declare(named, QueueProperties.NONE, Declaration.PROVISIONAL)
                .join();

        exportAndImport();
        declare(named, Map.of("kind", "transactional"));

        assertThat(info(named).properties().kind()).isEqualTo(QueueKind.TRANSACTIONAL);
    }

    /** A start reads nothing else of these, so this covers their timers, requests and flags, and any that are added. */
    @Test
    void theRecordsOfQueuesAndMessagesAreTheSameToTheByte() throws IOException {
        declare(ORDERS, Map.of("journal", "true", "maxDeliveries", "2"));
        declare(Address.queue("admin"), Map.of());
        declare(Address.topic("news"), Map.of("retryDelay", "5"));
        Map<String, Object> asks = Map.of(Headers.GROUP, "g", MsmqProperties.ADMIN_QUEUE, "admin");
        long expiration = clock.nowMs() + 3_600_000;
        for (String text : new String[] {"journalled", "dead", "tried"}) {
            send(Scope.NONE, message(text, 7, expiration, 0, asks), Delivery.RECOVERABLE);
        }
        send(Scope.NONE, message("delayed", 2, expiration, 600_000, asks), Delivery.RECOVERABLE);
        long reader = reader(ORDERS);
        take(reader, Scope.NONE);
        failNext(reader);
        failNext(reader);
        await().until(() -> info(Address.DEAD_LETTERS).messages() == 1);
        assertThat(text(failNext(reader))).isEqualTo("tried");
        stop();

        Exports.Copy copy = Exports.salvage(directory, root, Maintenance.Identity.KEPT);

        assertThat(copy.report().messages()).isEqualTo(5);
        assertThat(records(copy.store())).isEqualTo(records(directory));
    }

    private static Map<Long, String> records(Path store) {
        Map<Long, String> records = new TreeMap<>();
        try (Log log = JournalStore.open(store, JournalStore.MIN_SEGMENT_BYTES)) {
            log.replay((key, value) -> records.put(key, HexFormat.of().formatHex(value)));
        }
        return records;
    }

    private void prepareTaking(long... readers) {
        session.branches().start(BRANCH, 0).join();
        for (long reader : readers) {
            take(reader, BRANCH);
        }
        session.branches().end(BRANCH, false).join();
        session.branches().prepare(BRANCH).join();
    }

    private void assertDeadLetter(String text, MessageClass messageClass) {
        await().until(() -> info(Address.DEAD_LETTERS).messages() == 1);
        Received dead = take(reader(Address.DEAD_LETTERS), Scope.NONE);
        assertThat(text(dead)).isEqualTo(text);
        assertThat(dead.deadLetter().messageClass()).isEqualTo(messageClass);
    }

    private void exportAndImport() throws IOException {
        directory = Exports.salvage(directory, root, Maintenance.Identity.KEPT).store();
        restart();
    }
}
