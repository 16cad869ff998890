package io.lanner.net;

import static io.lanner.testing.Xids.xid;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.ListeningManager;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A call that was on its way when the connection broke is applied once or not at all, and its caller is told which. */
class LostAnswerTest extends NetFixture {
    private static final BranchId BRANCH = xid("branch");

    /** What ends the connection. */
    enum Outage {
        CUT,
        HALF_CLOSE,
        RESTART
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void sendsWhoseAnswersWereLostAreNotDoubledAndTheRestFollowInOrder(Outage outage) {
        ManagerSession port = port();
        send(port, "answered").join();
        proxy.dropAnswers();
        CompletableFuture<Void> applied = CompletableFuture.allOf(send(port, "applied 1"), send(port, "applied 2"));
        eventually(() -> orders().messages() == 3);
        proxy.dropCalls();
        long dropped = proxy.droppedBytes();
        CompletableFuture<Void> lost = CompletableFuture.allOf(send(port, "lost 1"), send(port, "lost 2"));
        eventually(() -> proxy.droppedBytes() > dropped + message("lost 1").size());

        suffer(outage);
        send(port, "later").join();

        assertThat(CompletableFuture.allOf(applied, lost)).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("answered", "applied 1", "applied 2", "lost 1", "lost 2", "later");
    }

    @Test
    void aSendThatWasReceivedBeforeTheRestartIsNotSentAgain() {
        ManagerSession port = port();
        CompletableFuture<Void> sent = appliedUnanswered(() -> send(port, "once"));
        assertThat(drain()).containsExactly("once");

        restart();

        assertThat(sent).succeedsWithin(PATIENCE);
        assertThat(drain()).isEmpty();
    }

    @Test
    void aRefusedSendIsNotSentAgainBehindALaterOne() {
        local.admin()
                .declare(ORDERS, QueueProperties.NONE.withQuotaKb(1), Declaration.UPDATE)
                .join();
        ManagerSession port = port();
        proxy.dropAnswers();
        CompletableFuture<Void> refused = send(port, "x".repeat(2000));
        CompletableFuture<Void> later = appliedUnanswered(() -> send(port, "later"));
        local.admin()
                .declare(ORDERS, QueueProperties.NONE.withQuotaKb(100), Declaration.UPDATE)
                .join();

        proxy.cut();

        assertThat(failure(refused)).hasMessageContaining("was refused");
        assertThat(later).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("later");
    }

    @Test
    void anExpressSendIsKnownAcrossACutAndUnknownAcrossARestart() {
        ManagerSession port = port();
        Supplier<CompletableFuture<Void>> express =
                () -> port.send(Scope.NONE, ORDERS, message("express"), Delivery.EXPRESS);
        CompletableFuture<Void> first = appliedUnanswered(express);
        proxy.cut();
        assertThat(first).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("express");

        CompletableFuture<Void> second = appliedUnanswered(express);
        restart();

        assertUnknown(second, "restarted");
        assertThat(drain()).isEmpty();
    }

    @Test
    void aSendIsUnknownAtAnotherManager(@TempDir Path elsewhere) {
        ManagerSession port = port();
        CompletableFuture<Void> sent = appliedUnanswered(() -> send(port, "once"));

        stop();
        start(new ListeningManager(elsewhere));

        assertUnknown(sent, "another queue manager");
        assertThat(port.managerId()).isEqualTo(local.managerId());
    }

    @Test
    void aSendIsUnknownPastTheTimeoutAndIsNeverSentAgain() {
        ManagerSession port = port(NO_HEARTBEAT + "&timeout=50");
        CompletableFuture<Void> sent = appliedUnanswered(() -> send(port, "once"));

        cutOff(port);

        assertUnknown(sent, "timeout of 50 ms");
        readmit(port);
        send(port, "later").join();
        assertThat(drain()).containsExactly("once", "later");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aCommitWhoseAnswerWasLostSucceeds(Outage outage) {
        ManagerSession port = port();
        send(port, WORK, "once").join();
        CompletableFuture<Void> commit = appliedUnanswered(() -> port.commit(WORK));

        suffer(outage);

        assertThat(commit).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("once");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aCommitThatNeverArrivedIsRolledBack(Outage outage) {
        ManagerSession port = port();
        send(local, "input").join();
        receive(port, reader(port), WORK);
        send(port, WORK, "output").join();
        CompletableFuture<Void> commit = neverArriving(() -> port.commit(WORK));

        suffer(outage);

        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, commit);
        send(port, WORK, "next").join();
        port.commit(WORK).join();
        assertThat(drain()).containsExactly("input", "next");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aOnePhaseCommitWhoseAnswerWasLostSucceeds(Outage outage) {
        ManagerSession port = port();
        workInBranch(port, () -> send(port, BRANCH, "once").join());
        CompletableFuture<Void> commit = appliedUnanswered(() -> port.branches().commit(BRANCH, true));

        suffer(outage);

        assertThat(commit).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("once");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aOnePhaseCommitThatNeverArrivedIsRolledBack(Outage outage) {
        ManagerSession port = port();
        send(local, "input").join();
        workInBranch(port, () -> receive(port, reader(port), BRANCH));
        CompletableFuture<Void> commit = neverArriving(() -> port.branches().commit(BRANCH, true));

        suffer(outage);

        assertThat(failure(commit))
                .isInstanceOfSatisfying(
                        BranchException.class, e -> assertThat(e.xaCode()).isEqualTo(XAException.XA_RBCOMMFAIL));
        assertThat(text(receive(local, reader(local), Scope.NONE))).isEqualTo("input");
    }

    @Test
    void aPrepareWhoseAnswerWasLostIsFoundByRecovery() {
        ManagerSession port = port();
        workInBranch(port, () -> send(port, BRANCH, "prepared").join());
        proxy.dropAnswers();
        CompletableFuture<Boolean> prepare = port.branches().prepare(BRANCH);
        eventually(() -> !local.branches().prepared().join().isEmpty());

        reconnect(port);

        assertUnknown(prepare, "was lost");
        assertThat(port.branches().prepared().join()).containsExactly(BRANCH);
        port.branches().commit(BRANCH, false).join();
        assertThat(drain()).containsExactly("prepared");
    }

    @Test
    void aBranchThatOutlivesTheConnectionCannotCommitADeliveryThatNobodySaw() {
        ManagerSession port = port();
        send(local, "unseen").join();
        local.branches().start(BRANCH, 0).join();
        CompletableFuture<Optional<Received>> delivery = deliveredUnanswered(port, BRANCH);

        reconnect(port);

        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, delivery);
        local.branches().end(BRANCH, false).join();
        assertThat(failure(local.branches().commit(BRANCH, true))).isInstanceOf(BranchException.class);
        assertThat(drain()).containsExactly("unseen");
    }

    @ParameterizedTest
    @EnumSource(Outage.class)
    void aReceiveWhoseAnswerWasLostKeepsItsMessage(Outage outage) {
        ManagerSession port = port();
        send(local, "kept").join();
        CompletableFuture<Optional<Received>> delivery = deliveredUnanswered(port, Scope.NONE);

        suffer(outage);

        assertThat(delivery).succeedsWithin(PATIENCE).isEqualTo(Optional.empty());
        Optional<Received> again = receive(port, reader(port), Scope.NONE);
        assertThat(text(again)).isEqualTo("kept");
        assertThat(again.orElseThrow().deliveryCount()).isEqualTo(2);
        assertThat(orders().messages()).isZero();
    }

    @Test
    void aQuestionIsAskedAgainAndADeletionIsNot() {
        ManagerSession port = port();
        CompletableFuture<Void> deletion = neverArriving(() -> port.admin().deleteQueue(ORDERS));
        CompletableFuture<QueueInfo> question = neverArriving(() -> port.admin().describe(ORDERS));

        proxy.cut();

        assertUnknown(deletion, "was lost");
        assertThat(question.join().name()).isEqualTo("orders");
    }

    @Test
    void aStreamOfSendsThroughManyCutsArrivesOnceAndInOrder() {
        ManagerSession port = port();
        List<String> texts =
                IntStream.range(0, 5000).mapToObj(Integer::toString).toList();
        List<CompletableFuture<Void>> sends = new ArrayList<>();
        for (String text : texts) {
            sends.add(send(port, text));
            if (sends.size() % 250 == 0) {
                sends.get(sends.size() - 200).join();
                proxy.cut();
            }
        }

        sends.forEach(CompletableFuture::join);
        assertThat(drain()).isEqualTo(texts);
    }

    private void suffer(Outage outage) {
        switch (outage) {
            case CUT -> proxy.cut();
            case HALF_CLOSE -> proxy.halfClose();
            case RESTART -> restart();
        }
    }

    /** Makes a call that adds one message to the empty queue, and loses its answer. */
    private <T> CompletableFuture<T> appliedUnanswered(Supplier<CompletableFuture<T>> call) {
        proxy.dropAnswers();
        CompletableFuture<T> result = call.get();
        eventually(() -> orders().messages() == 1);
        return result;
    }

    private <T> CompletableFuture<T> neverArriving(Supplier<CompletableFuture<T>> call) {
        proxy.dropCalls();
        return untilDropped(call);
    }

    private CompletableFuture<Optional<Received>> deliveredUnanswered(ManagerSession port, Scope scope) {
        long reader = reader(port);
        assertThat(port.claim(reader, Claim.next(false)).join()).isTrue();
        proxy.dropAnswers();
        return untilDropped(() -> port.deliver(reader, scope));
    }

    private <T> CompletableFuture<T> untilDropped(Supplier<CompletableFuture<T>> call) {
        long before = proxy.droppedBytes();
        CompletableFuture<T> result = call.get();
        eventually(() -> proxy.droppedBytes() > before);
        return result;
    }

    private static void workInBranch(ManagerSession port, Runnable work) {
        port.branches().start(BRANCH, 0).join();
        work.run();
        port.branches().end(BRANCH, false).join();
    }

    private static void assertUnknown(CompletableFuture<?> result, String why) {
        assertThat(failure(result))
                .isInstanceOf(UnreachableException.class)
                .hasMessageContainingAll("outcome is unknown", why);
    }
}
