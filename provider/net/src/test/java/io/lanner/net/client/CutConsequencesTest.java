package io.lanner.net.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.QueueManager;
import io.lanner.api.QueueProperties;
import io.lanner.api.Transaction;
import io.lanner.embedded.ListeningManager;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.jms.message.LannerQueue;
import io.lanner.net.NetFixture;
import io.lanner.net.SeededCuts;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.net.wire.Operations;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Cuts at the moments that {@code JmsThroughCutsTest} meets only now and then. */
@Tag("slow")
class CutConsequencesTest extends NetFixture {
    private static final Queue QUEUE = new LannerQueue("orders");

    @Test
    void aGroupStaysWithItsConsumerThroughAShortCutAndLeavesOneThatIsGone() {
        JMSContext here = direct();
        List.of("1", "2", "3")
                .forEach(text ->
                        here.createProducer().setProperty("JMSXGroupID", "a").send(QUEUE, text));
        JMSContext context = factory("").createContext();
        JMSConsumer slow = context.createConsumer(QUEUE);
        JMSConsumer quick = here.createConsumer(QUEUE);
        assertThat(slow.receiveBodyNoWait(String.class)).isEqualTo("1");

        proxy.cut();
        context.createTemporaryQueue();

        assertThat(quick.receiveNoWait()).isNull();
        assertThat(slow.receiveBodyNoWait(String.class)).isEqualTo("2");
        proxy.refuse();
        proxy.cut();
        assertThat(quick.receiveBody(String.class, TIMEOUT.toMillis())).isEqualTo("3");
    }

    @Test
    void aCutMakesNoDeadLetterOfALastDelivery() {
        local.admin()
                .declare(ORDERS, QueueProperties.NONE.withMaxDeliveries(1), Declaration.UPDATE)
                .join();
        send(local, "once").join();
        ManagerSession session = session();
        long reader = reader(session);
        session.claim(reader, Claim.next(false)).join();
        proxy.dropAnswers();
        CompletableFuture<Optional<Received>> unseen = session.deliver(reader, WORK);
        eventually(() -> proxy.droppedBytes() > 0);
        reconnect(session);
        assertThat(unseen.join()).isEmpty();

        assertThat(text(receive(session, reader, WORK))).isEqualTo("once");
        reconnect(session);
        session.acknowledge(WORK).join();

        eventually(() -> orders().messages() == 0);
        assertThat(local.browse(Address.DEAD_LETTERS, "", 0).join()).isEmpty();
    }

    @Test
    void aMessageThatHasFailedTwiceKeepsItsPlaceThroughACut() {
        send(local, "failing").join();
        long failing = reader(local);
        for (int i = 0; i < 2; i++) {
            receive(local, failing, WORK);
            local.rollback(WORK).join();
        }
        ManagerSession session = session();
        long reader = reader(session);
        session.claim(reader, Claim.next(true)).join();
        proxy.dropAnswers();
        CompletableFuture<Optional<Received>> unseen = session.deliver(reader, WORK);
        eventually(() -> proxy.droppedBytes() > 0);
        reconnect(session);
        assertThat(unseen.join()).isEmpty();

        send(local, "later").join();

        assertThat(drain()).containsExactly("failing", "later");
    }

    @Test
    void aLastDeliveryToAClientThatStaysAwayIsADeadLetter() {
        local.admin()
                .declare(ORDERS, QueueProperties.NONE.withMaxDeliveries(1), Declaration.UPDATE)
                .join();
        send(local, "poison").join();
        ManagerSession session = session();
        receive(session, reader(session), WORK);

        cutOff(session);

        assertThat(text(receive(local, reader(local, Address.DEAD_LETTERS), Scope.NONE)))
                .isEqualTo("poison");
    }

    @Test
    void anUnsubscriptionWhoseAnswerIsLostSucceeds() {
        JMSContext context = factory(NO_HEARTBEAT + "&autoCreate=true").createContext();
        context.createSharedDurableConsumer(context.createTopic("prices"), "audit")
                .close();

        cutOnceAnswered(() -> context.unsubscribe("audit")).join();

        assertThatThrownBy(() -> context.unsubscribe("audit")).hasMessageContaining("no durable subscription");
    }

    @Test
    void aTransactionsFirstSendIsMadeAgain() {
        JMSContext context = factory(NO_HEARTBEAT).createContext(JMSContext.SESSION_TRANSACTED);
        context.createConsumer(QUEUE);

        cutOnceAnswered(() -> context.createProducer().send(QUEUE, "first")).join();
        context.commit();

        assertThat(drain()).containsExactly("first");
    }

    @Test
    void aTemporaryQueueWithAConsumerIsNotDeletedDuringACut() {
        ManagerSession session = session();
        Address replies = Address.temporary(Address.Kind.TEMPORARY_QUEUE);
        session.createTemporary(replies).join();
        reader(session, replies);
        cutOff(session);

        CompletableFuture<Void> deletion = session.deleteTemporary(replies);
        readmit(session);

        assertThat(failure(deletion)).hasMessageContaining("Close the consumers");
    }

    @Test
    void aSingleMessageTransactionWhoseCommitIsLostIsMadeAgain() {
        QueueManager remote = closing(Lanner.connect(url(NO_HEARTBEAT)));
        AtomicBoolean cut = new AtomicBoolean();
        proxy.cutFrames(
                () -> (fromClient, frame) -> SeededCuts.isCall(frame, Operations.COMMIT_ONCE) && !cut.getAndSet(true)
                        ? 0
                        : LoopbackProxy.Cutter.NO_CUT);
        proxy.cut();

        remote.open("orders", Access.SEND).send(io.lanner.api.Message.of("once"), Transaction.SINGLE_MESSAGE);

        assertThat(cut).isTrue();
        assertThat(orders().messages()).isOne();
    }

    @Test
    void aConnectionIsCreatedDuringAShortCut() {
        LannerConnectionFactory factory = factory(NO_HEARTBEAT);
        factory.createContext();
        AtomicInteger refusals = new AtomicInteger(3);
        proxy.cutFrames(() -> (fromClient, frame) -> refusals.getAndDecrement() > 0 ? 0 : LoopbackProxy.Cutter.NO_CUT);
        proxy.cut();
        eventually(() -> refusals.get() < 3);

        factory.createContext().createProducer().send(QUEUE, "new");

        assertThat(drain()).containsExactly("new");
    }

    private CompletableFuture<Void> cutOnceAnswered(Runnable call) {
        proxy.dropAnswers();
        CompletableFuture<Void> result = CompletableFuture.runAsync(call, task -> new Thread(task).start());
        eventually(() -> proxy.droppedBytes() > 0);
        proxy.cut();
        return result;
    }

    private JMSContext direct() {
        return closing(new LannerConnectionFactory(ListeningManager.url(manager.port())))
                .createContext();
    }
}
