package io.lanner.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Access;
import io.lanner.api.Acknowledge;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.MessageClass;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueProperties;
import io.lanner.api.ReceivedMessage;
import io.lanner.api.Transaction;
import io.lanner.testing.Xids;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Acknowledgments, journals and dead letters. */
class AcknowledgmentTest extends ApiFixture {
    private static final Message WATCHED = Message.of("watched")
            .withAdminQueue("admin", Set.of(Acknowledge.values()))
            .withLabel("label")
            .withAppSpecific(7)
            .withPriority(5)
            .withProperties(Map.of("own", 1));

    @Test
    void positiveAcknowledgmentsComeWithTheCommitOfTheSendAndOfTheReceive() {
        String id;
        try (InternalTransaction aborted = manager.beginTransaction();
                InternalTransaction committed = manager.beginTransaction()) {
            sender.send(WATCHED, aborted);
            id = sender.send(WATCHED, committed);
            assertThat(drain("admin")).isEmpty();
            committed.commit();
        }
        abortNext();
        orders.peek(Duration.ZERO);
        assertThat(drainClasses("admin")).containsExactly(MessageClass.ACK_REACH_QUEUE);

        orders.receive(Duration.ZERO);
        restart();

        assertThat(drain("admin")).singleElement().satisfies(ack -> {
            assertThat(ack.messageClass()).isEqualTo(MessageClass.ACK_RECEIVE);
            assertThat(ack.message().correlationId()).contains(id);
            assertThat(ack.message().responseQueue()).contains("orders");
            assertThat(ack.message())
                    .extracting(Message::label, Message::appSpecific, Message::priority)
                    .containsExactly("label", 7L, 5);
            assertThat(ack.message().body()).isEmpty();
            assertThat(ack.message().acknowledge()).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({
        "POS_ARRIVAL, ACK_REACH_QUEUE ACK_REACH_QUEUE",
        "POS_RECEIVE, ACK_RECEIVE",
        "NEG_ARRIVAL, NACK_Q_EXCEED_QUOTA",
        "NEG_RECEIVE, NACK_Q_PURGED"
    })
    void eachFlagAsksForItsOwnClassesOnly(Acknowledge flag, String classes) {
        Message message =
                Message.of("flagged").withAdminQueue("admin", Set.of(flag)).withDelivery(Delivery.EXPRESS);
        sender.send(message);
        sender.send(message);
        orders.receive(Duration.ZERO);
        orders.purge();
        manager.update("orders", QueueProperties.NONE.withQuotaKb(0));
        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, () -> sender.send(message));

        List<ReceivedMessage> acknowledgments = drain("admin");

        assertThat(acknowledgments).map(ack -> ack.messageClass().name()).containsExactly(classes.split(" "));
        assertThat(acknowledgments).allMatch(ack -> ack.delivery() == Delivery.EXPRESS);
    }

    @ParameterizedTest
    @EnumSource(names = {"NACK_RECEIVE_TIMEOUT", "NACK_Q_PURGED", "NACK_Q_DELETED", "NACK_RECEIVE_REJECTED"})
    void aMessageThatIsNeverReceivedIsAcknowledgedWithItsBodyAndDeadLetteredIfItAsks(MessageClass reason) {
        manager.update("orders", QueueProperties.NONE.withMaxDeliveries(1));
        Message message = WATCHED.withAdminQueue("admin").withDeadLetter(true);
        sender.send(
                reason == MessageClass.NACK_RECEIVE_TIMEOUT
                        ? message.withTimeToBeReceived(Duration.ofMillis(1))
                        : message);
        switch (reason) {
            case NACK_Q_PURGED -> orders.purge();
            case NACK_Q_DELETED -> manager.delete("orders");
            case NACK_RECEIVE_REJECTED -> abortNext();
            default -> {}
        }

        ReceivedMessage nack =
                manager.open("admin", Access.RECEIVE).receive(PATIENCE).orElseThrow();

        assertThat(nack.messageClass()).isEqualTo(reason);
        assertThat(nack.text()).isEqualTo("watched");
        assertThat(nack.message().properties()).containsEntry("own", 1);
        assertThat(drain("SYSTEM$;DEADLETTER")).singleElement().satisfies(dead -> {
            assertThat(dead.messageClass()).isEqualTo(reason);
            assertThat(dead.deadLetter().orElseThrow().queue()).isEqualTo("orders");
        });
        assertThat(drain("admin"))
                .as("receiving a dead letter acknowledges nothing")
                .isEmpty();
        assertThat(manager.info().bytes()).isZero();
    }

    @Test
    void aSendOfTheWrongKindThrowsAndIsAcknowledged() {
        manager.create("strict", QueueProperties.NONE.withKind(QueueKind.TRANSACTIONAL));
        manager.create("plain", QueueProperties.NONE.withKind(QueueKind.NON_TRANSACTIONAL));

        assertFails(
                ErrorCode.MQ_ERROR_TRANSACTION_USAGE,
                () -> manager.open("strict", Access.SEND).send(WATCHED));
        assertFails(
                ErrorCode.MQ_ERROR_TRANSACTION_USAGE,
                () -> manager.open("plain", Access.SEND).send(WATCHED, Transaction.SINGLE_MESSAGE));

        assertThat(drainClasses("admin"))
                .containsExactly(MessageClass.NACK_NOT_TRANSACTIONAL_MSG, MessageClass.NACK_NOT_TRANSACTIONAL_Q);
    }

    @Test
    void anAcknowledgmentWithNowhereToGoIsDropped() {
        manager.create("strict", QueueProperties.NONE.withKind(QueueKind.TRANSACTIONAL));
        for (String admin : List.of("missing", "strict", "elsewhere\\private$\\admin")) {
            sender.send(WATCHED.withAdminQueue(admin, Acknowledge.FULL_REACH_QUEUE));
        }

        assertThat(drain("orders")).hasSize(3);
        assertThat(manager.info().bytes()).isZero();
    }

    @Test
    void deadLettersGoByHowTheyWereSentOrToTheQueuesOwnWhichNoQuotaRefuses() {
        Message message = Message.of("dead").withDeadLetter(true);
        sender.send(message, Transaction.SINGLE_MESSAGE);
        send("did not ask");
        orders.purge();
        assertThat(drainTexts("SYSTEM$;DEADXACT")).containsExactly("dead");
        assertThat(drain("SYSTEM$;DEADLETTER")).isEmpty();

        manager.update(
                "orders", QueueProperties.NONE.withDeadLetterQueue("failed").withMaxDeliveries(1));
        manager.update("failed", QueueProperties.NONE.withQuotaKb(0).withMaxDeliveries(1));
        send("poison");
        abortNext();
        orders = manager.open("failed", Access.RECEIVE);
        abortNext();
        abortNext();

        assertThat(orders.receive(PATIENCE).orElseThrow().text()).isEqualTo("poison");
    }

    @Test
    void aJournalKeepsWhatIsReceivedAndNothingElse() {
        manager.update("orders", QueueProperties.NONE.withJournal(true));
        send("received", "purged");
        abortNext();
        orders.peek(Duration.ZERO);
        orders.receive(Duration.ZERO);
        orders.purge();
        sender.send(Message.of("copied as it is sent").withSourceJournal(true));
        restart();

        assertThat(drainTexts(orders.refresh().formatName() + ";journal")).containsExactly("received");
        assertThat(drainTexts("MACHINE=" + manager.info().id() + ";JOURNAL")).containsExactly("copied as it is sent");
        assertThat(orders.refresh().journalMessages()).isZero();
        assertFails(
                ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION, () -> manager.open("orders;JOURNAL", Access.SEND));
    }

    @Test
    void aPurgeTakesALockedMessageWhenItsTransactionEndsEvenAfterARestart() throws XAException {
        send("locked", "waiting");
        Xid xid = Xids.xid("locks one");
        manager.xaResource().start(xid, XAResource.TMNOFLAGS);
        orders.receive(Duration.ZERO);
        manager.xaResource().end(xid, XAResource.TMSUCCESS);
        manager.xaResource().prepare(xid);
        orders.purge();
        send("later");
        restart();

        manager.xaResource().rollback(xid);

        assertThat(drainTexts("orders")).containsExactly("later");
        assertThat(orders.refresh().departures().purged()).isEqualTo(1);
    }

    @Test
    void aPurgeOfManyMessagesAcknowledgesEachOnce() {
        try (InternalTransaction transaction = manager.beginTransaction()) {
            IntStream.range(0, 12_000)
                    .forEach(i -> sender.send(
                            Message.of(new byte[500]).withAdminQueue("admin").withPriority(i % 8), transaction));
            transaction.commit();
        }

        orders.purge();
        restart();

        assertThat(List.of(orders.refresh().messages(), manager.refresh("admin").messages()))
                .containsExactly(0L, 12_000L);
    }
}
