package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.DeadLetter;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.Grant;
import io.lanner.api.MessageClass;
import io.lanner.api.Right;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.Identity;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a sender learns of a message that went to another machine. */
class RemoteOutcomeTest extends NetworkFixture {
    private static final Map<String, Object> NEGATIVE = Map.of(MsmqProperties.ADMIN_QUEUE, "admin");

    @Test
    void acknowledgmentsAndRepliesTravelBackAcrossHops() {
        start(c, b, a);
        Address replies = Address.temporary(Address.Kind.TEMPORARY_QUEUE);
        answer(a.session.createTemporary(replies));
        Envelope request = message(
                ORDERS_ON_C,
                "request",
                4,
                replies,
                Map.of(
                        MsmqProperties.ADMIN_QUEUE,
                        "admin",
                        MsmqProperties.ACKNOWLEDGE,
                        0x0F,
                        MsmqProperties.JOURNAL,
                        2));
        answer(a.session.send(Scope.NONE, Address.queue(ORDERS_ON_C), request, Delivery.RECOVERABLE));

        assertThat(receive(a, "admin", 1)).map(NetworkFixture::classOf).containsExactly(MessageClass.ACK_REACH_QUEUE);
        Headers arrived = receive(c, "orders", 1).get(0).headers();
        assertThat(arrived.id()).isEqualTo(request.headers().id());
        Received receipt = receive(a, "admin", 1).get(0);
        assertThat(classOf(receipt)).isEqualTo(MessageClass.ACK_RECEIVE);
        assertThat(receipt.headers().correlationId()).isEqualTo(arrived.id().toString());
        assertThat(receipt.headers().replyTo()).isEqualTo(Address.queue(ORDERS_ON_C));

        send(c, arrived.replyTo().name(), "reply");
        assertThat(texts(a, replies.name(), 1)).containsExactly("reply");
        assertThat(texts(a, Address.SOURCE_JOURNAL.name(), 1)).containsExactly("request");
        assertThat(texts(b, Address.SOURCE_JOURNAL.name(), 0)).isEmpty();
        assertThat(texts(c, Address.SOURCE_JOURNAL.name(), 0)).isEmpty();
    }

    @Test
    void theSourceJournalWaitsUntilTheNextHopHasTheMessage() {
        start(a);
        answer(offer(a, ORDERS_ON_B, "1", Delivery.RECOVERABLE, Map.of(MsmqProperties.JOURNAL, 2)));
        assertThat(texts(a, Address.SOURCE_JOURNAL.name(), 0)).isEmpty();

        a.stop();
        start(b, a);
        assertThat(texts(a, Address.SOURCE_JOURNAL.name(), 1)).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource({
        "missing, NACK_BAD_DST_Q, does not exist",
        "full, NACK_Q_EXCEED_QUOTA, quota of 0 KB",
        "ledger, NACK_NOT_TRANSACTIONAL_MSG, is transactional",
        "secret, NACK_ACCESS_DENIED, no right to send",
        "orders, NACK_MESSAGE_TOO_LARGE, maxMessageSize"
    })
    void aRefusedMessageIsADeadLetterWhereItWasHeldAndItsSenderIsTold(String queue, MessageClass why, String reason) {
        c.maxMessageBytes = 1024;
        start(c, b, a);
        declare(c, "full", Map.of("quota", "0"));
        declare(c, "ledger", Map.of("kind", "transactional"));
        declare(c, "secret", Map.of());
        answer(c.session
                .admin()
                .users()
                .setGrants(
                        "peer",
                        Stream.of("missing", "full", "ledger", "orders", "a\\*")
                                .map(pattern -> new Grant(Right.SEND, pattern))
                                .toList()));
        String body = "x".repeat(queue.equals("orders") ? 2000 : 10);
        answer(offer(a, "c\\private$\\" + queue, body, Delivery.RECOVERABLE, NEGATIVE));

        Received told = receive(a, "admin", 1).get(0);
        assertThat(classOf(told)).isEqualTo(why);
        assertThat(EngineFixture.text(told)).isEqualTo(body);
        DeadLetter dead = receive(b, DEAD, 1).get(0).deadLetter();
        assertThat(dead.messageClass()).isEqualTo(why);
        assertThat(dead.queue()).isEqualTo("c\\private$\\" + queue);
        assertThat(dead.reason()).contains(reason);
        assertThat(texts(a, DEAD, 0)).isEmpty();
        assertThat(texts(c, DEAD, 0)).isEmpty();
    }

    @Test
    void aRefusedExpressMessageIsADeadLetterOnlyIfItAsks() {
        start(b, a);
        answer(offer(a, "b\\private$\\missing", "dropped", Delivery.EXPRESS, Map.of()));
        answer(offer(a, "b\\private$\\missing", "kept", Delivery.EXPRESS, Map.of(MsmqProperties.JOURNAL, 1)));
        Scope.Local work = newWork();
        send(a, work, "b\\private$\\missing", "transactional", 4);
        answer(a.session.commit(work));

        untilDelivered(a);
        assertThat(texts(a, DEAD, 0)).containsExactly("kept");
        assertThat(texts(a, Address.TRANSACTIONAL_DEAD_LETTERS.name(), 0)).containsExactly("transactional");
    }

    @Test
    void aMessageOutOfTimeIsADeadLetterOnTheMachineThatHoldsIt() {
        start(b, a);
        answer(offer(
                a,
                ORDERS_ON_C,
                "late",
                Delivery.RECOVERABLE,
                Map.of(MsmqProperties.ADMIN_QUEUE, "admin", MsmqProperties.TIME_TO_REACH_QUEUE, 3_600_000L)));
        send(a, ORDERS_ON_C, "patient");
        untilDelivered(a);
        clock.advance(3_600_000);

        assertThat(receive(a, "admin", 1))
                .map(NetworkFixture::classOf)
                .containsExactly(MessageClass.NACK_REACH_QUEUE_TIMEOUT);
        assertThat(texts(b, DEAD, 1)).containsExactly("late");
        assertThat(outgoing(b, ORDERS_ON_C).departures().expired()).isEqualTo(1);
        b.stop();
        start(c, b);
        assertThat(texts(c, "orders", 1)).containsExactly("patient");
    }

    @Test
    void theTimeToReachAQueueDoesNotLimitTheStayInIt() {
        start(b, a);
        answer(offer(
                a, ORDERS_ON_B, "1", Delivery.RECOVERABLE, Map.of(MsmqProperties.TIME_TO_REACH_QUEUE, 3_600_000L)));
        untilDelivered(a);
        clock.advance(3_700_000);

        assertThat(texts(b, "orders", 0)).containsExactly("1");
    }

    @Test
    void aLoopInTheRoutesEndsAtTheHopLimit() {
        a.routes.put("z", "b");
        b.routes.put("z", "a");
        start(b, a);
        answer(offer(a, "z\\private$\\orders", "round and round", Delivery.RECOVERABLE, NEGATIVE));

        assertThat(receive(a, "admin", 1))
                .map(NetworkFixture::classOf)
                .containsExactly(MessageClass.NACK_HOP_COUNT_EXCEEDED);
        assertThat(texts(a, DEAD, 1)).containsExactly("round and round");
        assertThat(a.batches.size() + b.batches.size()).isEqualTo(15);
    }

    @Test
    void aForwardedMessageNeedsItsPeersRightToItsAdministrationQueue() {
        start(b, a);
        answer(b.session.admin().users().setGrants("peer", List.of(new Grant(Right.SEND, "orders"))));
        answer(offer(
                a,
                ORDERS_ON_B,
                "1",
                Delivery.RECOVERABLE,
                Map.of(MsmqProperties.ADMIN_QUEUE, "b\\private$\\admin", MsmqProperties.ACKNOWLEDGE, 1)));

        assertThat(receive(a, DEAD, 1)).map(NetworkFixture::classOf).containsExactly(MessageClass.NACK_ACCESS_DENIED);
        assertThat(texts(b, "admin", 0)).isEmpty();
    }

    @Test
    void aManagerWithNoNameRefusesAReturnAddressThatWouldMeanAnotherMachine() {
        Machine unnamed = machine(Identity.NO_NAME);
        unnamed.peers.put("b", b);
        start(b, unnamed);

        assertFails(
                ErrorCode.MQ_ERROR_INSUFFICIENT_PROPERTIES,
                "Set name",
                offer(unnamed, ORDERS_ON_B, "1", Delivery.RECOVERABLE, NEGATIVE));
        send(unnamed, ORDERS_ON_B, "2");
        assertThat(texts(b, "orders", 1)).containsExactly("2");
    }
}
