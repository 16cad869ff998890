package io.lanner.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.InternalTransaction;
import io.lanner.api.Message;
import io.lanner.api.MessageClass;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Read;
import io.lanner.api.Transaction;
import io.lanner.testing.Xids;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;

class QuotaTest extends ApiFixture {
    /** With its headers, ten fit in 10 KB and eleven do not. */
    private static final Message LARGE = Message.of(new byte[800]).withAdminQueue("admin");

    private static final QueueProperties TEN_KB = QueueProperties.NONE.withQuotaKb(10);

    @Test
    void everyQuotaIsUnlimitedUntilItIsSetAtCreationOrLater() {
        QueueProperties defaults = orders.refresh().properties();
        assertThat(List.of(
                        defaults.quotaKb(),
                        defaults.journalQuotaKb(),
                        manager.info().quotaKb()))
                .containsOnly(QueueProperties.UNLIMITED);

        manager.create("limited", QueueProperties.NONE.withQuotaKb(1000));
        manager.update("orders", TEN_KB);
        manager.setQuotaKb(2000);
        restart();

        assertThat(manager.refresh("limited").properties().quotaKb()).isEqualTo(1000);
        assertThat(orders.refresh().properties().quotaKb()).isEqualTo(10);
        assertThat(manager.info().quotaKb()).isEqualTo(2000);
    }

    @Test
    void negativeAcknowledgmentsComeUntilTheSizeDropsBelowTheQuota() {
        manager.update("orders", TEN_KB);
        assertThat(fill(sender, Transaction.NONE)).isEqualTo(10);
        long size = orders.refresh().bytes();

        assertThatThrownBy(() -> sender.send(LARGE)).hasMessageContainingAll("'orders'", "10 KB", size + " bytes");
        assertThat(drainClasses("admin"))
                .containsExactly(MessageClass.NACK_Q_EXCEED_QUOTA, MessageClass.NACK_Q_EXCEED_QUOTA);
        orders.receive(Duration.ZERO);
        sender.send(LARGE);

        assertThat(drain("admin")).isEmpty();
    }

    @Test
    void aQuotaCountsExactlyTheEncodedBytes() {
        sender.send(Message.of(new byte[0]));
        int headers = (int) orders.refresh().bytes();
        orders.purge();
        manager.update("orders", QueueProperties.NONE.withQuotaKb(1));

        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, () -> sender.send(Message.of(new byte[1025 - headers])));
        sender.send(Message.of(new byte[1024 - headers]));
    }

    @Test
    void aLowerQuotaAffectsOnlyLaterArrivals() {
        IntStream.range(0, 20).forEach(i -> sender.send(LARGE));

        manager.update("orders", TEN_KB);

        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, () -> sender.send(LARGE));
        assertThat(drain("orders")).hasSize(20);
    }

    @Test
    void aTransactionHoldsItsSpaceUntilItEndsAndItsNackOutlivesItsAbort() {
        manager.update("orders", TEN_KB);
        try (InternalTransaction transaction = manager.beginTransaction()) {
            assertThat(fill(sender, transaction)).isEqualTo(10);
            assertThat(fill(sender, Transaction.NONE)).isZero();
        }
        assertThat(drain("admin")).hasSize(2);
        assertThat(fill(sender, Transaction.NONE)).isEqualTo(10);

        try (InternalTransaction transaction = manager.beginTransaction()) {
            orders.read(Read.receive().in(transaction));
            assertThat(fill(sender, Transaction.NONE)).isZero();
            transaction.commit();
        }
        assertThat(fill(sender, Transaction.NONE)).isEqualTo(1);
    }

    @Test
    void concurrentAndTransactionalSendersNeverOvershoot() {
        manager.update("orders", QueueProperties.NONE.withQuotaKb(200));
        List<CompletableFuture<Integer>> senders = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> {
                            try (InternalTransaction transaction = manager.beginTransaction()) {
                                int count = fill(sender, i % 2 == 0 ? transaction : Transaction.NONE);
                                transaction.commit();
                                return count;
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        int accepted = senders.stream().mapToInt(CompletableFuture::join).sum();

        QueueInfo info = orders.refresh();
        assertThat(info.messages()).isEqualTo(accepted).isEqualTo(200 * 1024 / (info.bytes() / accepted));
    }

    @Test
    void theSizeIsRightAfterARestartWithAPreparedSendAndWithoutExpressMessages() throws XAException {
        sender.send(LARGE);
        long each = orders.refresh().bytes();
        sender.send(LARGE.withDelivery(Delivery.EXPRESS));
        Xid xid = Xids.xid("holds space");
        manager.xaResource().start(xid, XAResource.TMNOFLAGS);
        sender.send(LARGE);
        manager.xaResource().end(xid, XAResource.TMSUCCESS);
        manager.xaResource().prepare(xid);

        restart();

        assertThat(List.of(orders.refresh().bytes(), manager.info().bytes())).containsOnly(2 * each);
        manager.xaResource().rollback(xid);
        assertThat(orders.refresh().bytes()).isEqualTo(each);
    }

    @Test
    void theManagersQuotaCoversAllQueuesAndStillLetsItsNackThrough() {
        manager.setQuotaKb(10);
        manager.create("other");
        sender.send(LARGE);

        assertThat(fill(manager.open("other", Access.SEND), Transaction.NONE)).isEqualTo(9);
        assertThatThrownBy(() -> sender.send(LARGE)).hasMessageContaining("The queue manager has a quota of 10 KB");
        assertThat(drain("admin")).hasSize(2);
    }

    @Test
    void aFullJournalLeavesCopiesOutAndDoesNotCountTowardItsQueue() {
        manager.update("orders", TEN_KB.withJournal(true).withJournalQuotaKb(2));
        for (int round = 0; round < 2; round++) {
            assertThat(fill(sender, Transaction.NONE)).isEqualTo(10);
            assertThat(drain("orders")).hasSize(10);
        }

        assertThat(orders.refresh().journalMessages()).isEqualTo(2);
    }

    @Test
    void aSendToSeveralQueuesIsRefusedForAllIfOneIsFull() {
        manager.create("full", QueueProperties.NONE.withQuotaKb(0));

        assertFails(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                () -> manager.open("orders,full", Access.SEND).send(LARGE));

        assertThat(orders.refresh().bytes()).isZero();
        assertThat(drain("admin"))
                .singleElement()
                .satisfies(nack -> assertThat(nack.message().responseQueue()).contains("full"));
    }

    /** Sends until one is refused, and returns how many were not. */
    private static int fill(MessageQueue queue, Transaction transaction) {
        for (int count = 0; ; count++) {
            try {
                queue.send(LARGE, transaction);
            } catch (MessageQueueException e) {
                assertThat(e.errorCode()).isEqualTo(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES);
                return count;
            }
        }
    }

    @Test
    void aJournalCopyTakesTheOriginalsShareOfTheManagersQuota() {
        manager.update("orders", QueueProperties.NONE.withJournal(true));
        manager.setQuotaKb(10);
        send("x".repeat(6000));

        assertThat(drain("orders")).hasSize(1);

        assertThat(drain("orders;JOURNAL")).hasSize(1);
    }
}
