package io.lanner.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Lookup;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.Read;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Share;
import io.lanner.api.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queues, their names and properties, and transactions. */
class QueueManagerTest extends ApiFixture {
    @Test
    void aQueueIsCreatedUpdatedListedAndDeleted() {
        UUID type = UUID.randomUUID();
        QueueInfo created =
                manager.create("Invoices", QueueProperties.NONE.withLabel("old").withType(type));
        assertFails(ErrorCode.MQ_ERROR_QUEUE_EXISTS, () -> manager.create(".\\private$\\INVOICES"));
        manager.update("invoices", QueueProperties.NONE.withLabel("new"));
        restart();

        QueueInfo refreshed = manager.refresh("invoices");
        assertThat(refreshed.properties()).isEqualTo(created.properties().withLabel("new"));
        assertThat(refreshed.created()).isEqualTo(created.created()).isBeforeOrEqualTo(refreshed.modified());
        assertThat(manager.list())
                .map(QueueInfo::name)
                .containsExactly(
                        "admin", "Invoices", "orders", "SYSTEM$;DEADLETTER", "SYSTEM$;DEADXACT", "SYSTEM$;JOURNAL");

        MessageQueue open = manager.open("invoices", Access.SEND);
        open.send(Message.of("deleted with it"));
        manager.delete("invoices");
        assertFails(ErrorCode.MQ_ERROR_QUEUE_DELETED, () -> open.send(Message.empty()));
        restart();
        assertFails(ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, () -> manager.update("invoices", QueueProperties.NONE));
        assertThat(manager.create("invoices").messages()).isZero();
        assertThat(manager.exists(created.formatName()))
                .as("the old queue's format name")
                .isFalse();
    }

    @Test
    void everyFormOfANameFindsItsQueue() throws IOException {
        Files.writeString(directory.resolve("lanner.properties"), "name=Mews");
        restart();
        String publicName = manager.create(".\\orders").formatName();
        Map<String, String> queues = Map.of(
                "MEWS\\Private$\\orders",
                "orders",
                "FormatName:DIRECT=OS:mews\\private$\\orders",
                "orders",
                "direct=tcp:127.0.0.1\\private$\\orders",
                "orders",
                orders.refresh().formatName().toLowerCase(Locale.ROOT),
                "orders",
                "mews\\orders",
                ".\\orders",
                "DIRECT=OS:.\\orders",
                ".\\orders",
                publicName,
                ".\\orders",
                "DIRECT=OS:mews\\system$;deadletter",
                "SYSTEM$;DEADLETTER",
                "MACHINE={" + manager.info().id() + "};DEADXACT",
                "SYSTEM$;DEADXACT");

        queues.forEach((name, queue) ->
                assertThat(manager.refresh(name).name()).as(name).isEqualTo(queue));
        assertThat(publicName).startsWith("PUBLIC=");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            elsewhere\\private$\\orders                  | MQ_ERROR_REMOTE_MACHINE_NOT_AVAILABLE
            PUBLIC=00000000-0000-0000-0000-000000000001  | MQ_ERROR_QUEUE_NOT_FOUND
            PUBLIC=orders                                | MQ_ERROR_ILLEGAL_FORMATNAME
            orders;DEADLETTER                            | MQ_ERROR_ILLEGAL_FORMATNAME
            SYSTEM$;mine                                 | MQ_ERROR_ILLEGAL_FORMATNAME
            orders;a;b                                   | MQ_ERROR_ILLEGAL_FORMATNAME
            a+b                                          | MQ_ERROR_ILLEGAL_QUEUE_PATHNAME
            DL=00000000-0000-0000-0000-000000000001      | MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION
            orders,admin                                 | MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION
            """)
    void aNameThatCannotBeReadFromIsRefused(String name, ErrorCode code) {
        assertFails(code, () -> manager.open(name, Access.PEEK));
    }

    @Test
    void severalElementsEachGetOneCopyWithOneId() {
        String id = manager.open("orders, admin,FormatName:DIRECT=OS:localhost\\private$\\ORDERS", Access.SEND)
                .send(Message.of("copy"));
        restart();

        assertThat(Stream.concat(drain("orders").stream(), drain("admin").stream()))
                .map(ReceivedMessage::id)
                .containsExactly(id, id);
        assertFails(
                ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                () -> manager.open("orders,SYSTEM$;JOURNAL", Access.SEND));
    }

    @Test
    void basePriorityIsStoredForAPublicQueueAndIsZeroOtherwise() {
        assertThat(manager.create(".\\default").properties().basePriority()).isZero();
        String name = manager.create(".\\public", QueueProperties.NONE.withBasePriority(Short.MIN_VALUE))
                .formatName();
        assertThat(manager.refresh(name).properties().basePriority()).isEqualTo(-32768);
        manager.update(name, QueueProperties.NONE.withBasePriority(32767));
        manager.update("DIRECT=OS:.\\public", QueueProperties.NONE.withBasePriority(1));
        manager.update("orders", QueueProperties.NONE.withBasePriority(5));
        restart();

        assertThat(Stream.of(name, "DIRECT=OS:.\\public", "orders")
                        .map(each -> manager.refresh(each).properties().basePriority()))
                .containsExactly(32767, 0, 0);
        assertFails(ErrorCode.MQ_ERROR_INVALID_PARAMETER, () -> QueueProperties.NONE.withBasePriority(32768));
        assertFails(ErrorCode.MQ_ERROR_INVALID_PARAMETER, () -> QueueProperties.NONE.withBasePriority(-32769));
    }

    @Test
    void basePriorityDoesNotOrderAQueue() {
        manager.create(".\\public");
        MessageQueue queue = manager.open(".\\public", Access.SEND);
        queue.send(Message.of("first"));
        manager.update(".\\public", QueueProperties.NONE.withBasePriority(100));
        queue.send(Message.of("second"));

        assertThat(drainTexts(".\\public")).containsExactly("first", "second");
    }

    @Test
    void accessAndShareModesAreKept() {
        MessageQueue peeking = manager.open("orders", Access.PEEK);
        assertFails(ErrorCode.MQ_ERROR_ACCESS_DENIED, () -> peeking.receive(Duration.ZERO));
        assertFails(ErrorCode.MQ_ERROR_ACCESS_DENIED, peeking::purge);
        assertFails(ErrorCode.MQ_ERROR_ACCESS_DENIED, () -> sender.peek(Duration.ZERO));
        assertFails(ErrorCode.MQ_ERROR_ACCESS_DENIED, () -> orders.send(Message.empty()));
        assertFails(
                ErrorCode.MQ_ERROR_SHARING_VIOLATION, () -> manager.open("orders", Access.RECEIVE, Share.DENY_RECEIVE));
        orders.close();
        assertFails(ErrorCode.MQ_ERROR_INVALID_HANDLE, () -> orders.peek(Duration.ZERO));

        try (MessageQueue denying = manager.open("orders", Access.PEEK, Share.DENY_RECEIVE)) {
            assertFails(ErrorCode.MQ_ERROR_SHARING_VIOLATION, () -> manager.open("orders", Access.RECEIVE));
            send("seen");
            assertThat(manager.open("orders", Access.PEEK).peek(Duration.ZERO)).isPresent();
        }
        assertThat(drain("orders")).hasSize(1);
    }

    @Test
    void deliveryIsRecoverableByDefaultExpressOnRequestAndAlwaysRecoverableInATransaction() {
        try (QueueManager msmqLike = Lanner.connect(deployment.url("defaultDelivery=express"))) {
            msmqLike.open("orders", Access.SEND).send(Message.of("express by default"));
        }
        send("recoverable by default");
        sender.send(Message.of("forced").withDelivery(Delivery.EXPRESS), Transaction.SINGLE_MESSAGE);
        assertThat(orders.read(Read.peek().at(Lookup.FIRST, 0)).orElseThrow().delivery())
                .isEqualTo(Delivery.EXPRESS);
        assertThat(orders.read(Read.peek().at(Lookup.LAST, 0)).orElseThrow().delivery())
                .isEqualTo(Delivery.RECOVERABLE);

        restart();

        assertThat(drainTexts("orders")).containsExactly("recoverable by default", "forced");
    }

    @Test
    void aTransactionMarksItsFirstAndLastMessageForEachQueue() {
        MessageQueue admin = manager.open("admin", Access.SEND);
        try (InternalTransaction transaction = manager.beginTransaction()) {
            List.of(sender, admin, sender, sender).forEach(queue -> queue.send(Message.empty(), transaction));
            transaction.commit();
            assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, () -> sender.send(Message.empty(), transaction));
        }
        send("outside");
        restart();

        Function<ReceivedMessage, String> marks =
                message -> (message.firstInTransaction() ? "F" : "-") + (message.lastInTransaction() ? "L" : "-");
        assertThat(drain("orders")).map(marks).containsExactly("F-", "--", "-L", "--");
        assertThat(drain("admin")).map(marks).containsExactly("FL");
    }

    @Test
    void aTransactionalQueueKeepsCommitOrderThroughPrioritiesAndRetries() {
        QueueInfo strict = manager.create(
                "strict", QueueProperties.NONE.withKind(QueueKind.TRANSACTIONAL).withRetryDelay(Duration.ofHours(1)));
        MessageQueue queue = manager.open("strict", Access.SEND);
        queue.send(Message.of("first").withPriority(0), Transaction.SINGLE_MESSAGE);
        queue.send(Message.of("second").withPriority(7), Transaction.SINGLE_MESSAGE);
        orders = manager.open("strict", Access.RECEIVE);
        abortNext();
        abortNext();

        assertThat(strict.properties().maxDeliveries()).isZero();
        assertThat(now(Read.receive()))
                .as("while the first waits for its retry")
                .isNull();
        assertThat(now(Read.receive().at(Lookup.FIRST, 0))).isEqualTo("first");
        assertThat(now(Read.receive())).isEqualTo("second");
    }

    @Test
    void declarationsUpdateAQueueFailOnAnotherKindAndNeverDelete() throws IOException {
        Path file = Files.writeString(
                directory.resolve("lanner.properties"),
                "quota=500\nqueue.orders.quota=5\nqueue.made.kind=Transactional\nqueue.made.deadLetterQueue=failed");
        send("kept");
        restart();
        assertThat(orders.refresh())
                .extracting(QueueInfo::messages, info -> info.properties().quotaKb())
                .containsExactly(1L, 5L);
        disconnect();

        Files.writeString(file, "queue.orders.kind=transactional");
        assertThatThrownBy(() -> Lanner.connect(url()))
                .hasMessageContainingAll("'orders'", "cannot become transactional");
        Files.delete(file);
        connect();

        assertThat(manager.refresh("made").properties().kind()).isEqualTo(QueueKind.TRANSACTIONAL);
        assertThat(manager.exists("failed")).isTrue();
        assertThat(manager.info().quotaKb()).isEqualTo(500);
    }

    @Test
    void wrongPropertiesAreRefusedUnderMsmqsCodes() {
        assertFails(
                ErrorCode.MQ_ERROR_LABEL_TOO_LONG,
                () -> sender.send(Message.empty().withLabel("x".repeat(250))));
        assertFails(ErrorCode.MQ_ERROR_LABEL_TOO_LONG, () -> QueueProperties.NONE.withLabel("x".repeat(125)));
        assertFails(
                ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE, () -> Message.empty().withPriority(8));
        assertFails(
                ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE,
                () -> sender.send(Message.empty().withAppSpecific(1L << 32)));
        assertFails(ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE, () -> sender.send(Message.of(List.of(Instant.EPOCH))));
        assertFails(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                () -> manager.update("orders", QueueProperties.NONE.withDeadLetterQueue("orders")));
        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_USAGE, () -> Read.peek().in(Transaction.SINGLE_MESSAGE));
        assertThat(ErrorCode.MQ_ERROR_IO_TIMEOUT.code()).isEqualTo(0xC00E001B);
    }
}
