package io.lanner.net;

import static io.lanner.testing.Xids.assertXaError;
import static io.lanner.testing.Xids.xid;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.Grant;
import io.lanner.api.QueueInfo;
import io.lanner.api.Right;
import io.lanner.embedded.ListeningManager;
import io.lanner.connect.LannerXaResource;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a port does during an outage, and what it has afterwards. */
class ReconnectionTest extends NetFixture {
    private static final String WAIT_AN_HOUR = "timeout=3600000";

    @Test
    void aPortIsOpenedWhileItsManagerIsAwayAndItsCallsWait() {
        stop();
        ManagerSession port = hold(url("")).connect(ListeningManager.USER);
        CompletableFuture<Void> sent = send(port, "waited");
        assertThat(failure(port.ready()))
                .isInstanceOf(UnreachableException.class)
                .hasMessageContaining("127.0.0.1:" + proxy.port());

        start();

        assertThat(sent).succeedsWithin(PATIENCE);
        assertThat(drain()).containsExactly("waited");
    }

    @Test
    void aCallFailsAtTheTimeoutAndAClaimWaitsOn() {
        ManagerSession port = port("timeout=50");
        CompletableFuture<Boolean> forever = port.claim(reader(port), Claim.next(true));
        long brief = reader(port);
        cutOff(port);

        assertThat(failure(send(port, "never")))
                .isInstanceOf(UnreachableException.class)
                .hasMessageContaining("timeout of 50 ms");
        assertThat(failure(port.claim(brief, Claim.next(false)))).isInstanceOf(UnreachableException.class);
        assertThat(port.claim(brief, new Claim(false, Claim.Position.HEAD, 0, 100))
                        .join())
                .isFalse();
        assertThat(forever).isNotDone();

        send(local, "one").join();
        proxy.admit();
        assertThat(forever).succeedsWithin(PATIENCE).isEqualTo(true);
        assertThat(orders().messages()).isOne();
    }

    @Test
    void givingUpDoesNotWaitForTheManager() {
        ManagerSession port = port(WAIT_AN_HOUR);
        long reader = reader(port);
        CompletableFuture<Boolean> claim = port.claim(reader, Claim.next(true));
        cutOff(port);
        CompletableFuture<Void> inWork = send(port, WORK, "rolled back");

        port.release(reader).join();
        port.closeReader(reader).join();
        port.rollback(WORK).join();

        assertThat(claim.join()).isFalse();
        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, inWork);
        readmit(port);
        port.commit(WORK).join();
        assertThat(orders()).extracting(QueueInfo::readers, QueueInfo::messages).containsExactly(0, 0L);
    }

    @Test
    void closingEndsTheCallsThatWait() {
        ManagerSession port = port(WAIT_AN_HOUR);
        cutOff(port);
        CompletableFuture<Void> sent = send(port, "never");

        port.close();

        assertFails(ErrorCode.MQ_ERROR_INVALID_HANDLE, sent);
        assertFails(ErrorCode.MQ_ERROR_INVALID_HANDLE, port.admin().describe(ORDERS));
    }

    @Test
    void aClientIdATemporaryQueueAndReadersComeBack() {
        ManagerSession port = port();
        Address temporary = Address.temporary(Address.Kind.TEMPORARY_QUEUE);
        port.identify("shop", true).join();
        port.createTemporary(temporary).join();
        long copy = port.copyReader(reader(port, temporary), 7).join();

        restart();
        readmit(port);

        assertFails(ErrorCode.MQ_ERROR_SHARING_VIOLATION, local.identify("shop", true));
        local.send(Scope.NONE, temporary, message("reply"), Delivery.EXPRESS).join();
        assertThat(text(receive(port, copy, Scope.NONE))).isEqualTo("reply");
    }

    @Test
    void aPortWhoseClientIdWasTakenMeanwhileSaysSo() {
        ManagerSession port = port();
        port.identify("shop", true).join();
        cutOff(port);
        eventually(() -> !local.identify("shop", true).isCompletedExceptionally());
        CompletableFuture<Void> watch = port.watch();

        readmit(port);

        assertThat(failure(watch)).hasMessageContainingAll("could not be restored", "'shop'");
        assertFails(ErrorCode.MQ_ERROR_SHARING_VIOLATION, send(port, "refused"));
    }

    @Test
    void aCursorThatHadMovedFailsAndOtherReadersGoOn() {
        ManagerSession port = port();
        send(port, "first").join();
        long plain = reader(port);
        long cursor = port.copyReader(plain, 1).join();
        Claim peek = new Claim(true, Claim.Position.CURSOR_CURRENT, 0, 0);
        assertThat(port.claim(cursor, peek).join()).isTrue();

        reconnect(port);

        assertThat(failure(port.claim(cursor, peek))).hasMessageContaining("cursor's position was lost");
        port.closeReader(cursor).join();
        assertThat(text(receive(port, plain, Scope.NONE))).isEqualTo("first");
    }

    @Test
    void aHeldMessageIsKnownWithoutAskingUntilTheConnectionIsLost() {
        ManagerSession port = port();
        send(port, "held").join();
        long reader = reader(port);
        assertThat(port.claim(reader, Claim.next(false)).join()).isTrue();
        proxy.stall();
        assertThat(port.claim(reader, Claim.next(true))).isCompletedWithValue(true);

        cutOff(port);

        assertThat(port.claim(reader, Claim.next(true))).isNotDone();
    }

    @Test
    void workThatWasOpenNeverCommitsInPart() {
        ManagerSession port = port();
        send(port, WORK, "before").join();
        reconnect(port);
        send(port, WORK, "after").join();

        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, port.commit(WORK));

        send(port, WORK, "whole").join();
        port.commit(WORK).join();
        assertThat(drain()).containsExactly("whole");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBranchThatWasOpenNeverCommitsInPart(boolean restarts) {
        ManagerSession port = port();
        BranchId branch = xid("open");
        port.branches().start(branch, 0).join();
        send(port, branch, "before").join();
        cutOff(port);
        if (restarts) {
            restart();
        }
        readmit(port);

        assertFails(ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE, send(port, branch, "after"));
        assertThat(failure(port.branches().commit(branch, true))).isInstanceOf(BranchException.class);
        assertThat(drain()).isEmpty();
    }

    @Test
    void xaFailsPromptlyAndWhatItCouldNotRollBackIsFreedLater() throws XAException {
        ManagerSession port = port(WAIT_AN_HOUR);
        XAResource resource = new LannerXaResource(port);
        BranchId branch = xid("ended");
        send(port, "held").join();
        resource.start(branch, XAResource.TMNOFLAGS);
        receive(port, reader(port), branch);
        resource.end(branch, XAResource.TMSUCCESS);
        cutOff(port);

        assertXaError(XAException.XAER_RMFAIL, () -> resource.recover(XAResource.TMSTARTRSCAN));
        assertXaError(XAException.XAER_RMFAIL, () -> resource.start(xid("new"), XAResource.TMNOFLAGS));
        assertXaError(XAException.XAER_RMFAIL, () -> resource.rollback(branch));
        assertThat(drain()).isEmpty();

        readmit(port);
        assertThat(drain()).containsExactly("held");
    }

    @Test
    void resourcesAreTheSameOnceTheyKnowTheirManager() {
        proxy.refuse();
        Manager hold = hold(url(""));
        ManagerSession port = hold.connect(ListeningManager.USER);
        LannerXaResource early = new LannerXaResource(port);
        assertThat(early.isSameRM(new LannerXaResource(hold.connect(ListeningManager.USER))))
                .isTrue();
        ManagerSession direct = hold(ListeningManager.url(manager.port())).connect(ListeningManager.USER);
        direct.ready().join();
        assertThat(new LannerXaResource(direct).isSameRM(early)).isFalse();

        readmit(port);

        assertThat(new LannerXaResource(direct).isSameRM(early)).isTrue();
    }

    @Test
    void endpointsAreTriedInTurn() throws IOException {
        LoopbackProxy first = closing(new LoopbackProxy(manager.port()));
        ManagerSession port =
                hold(url("").replace("//", "//127.0.0.1:" + first.port() + ",")).connect(ListeningManager.USER);
        send(port, "one").join();
        assertThat(proxy.accepted()).isZero();

        first.refuse();
        first.cut();
        send(port, "two").join();

        assertThat(proxy.accepted()).isOne();
        assertThat(drain()).containsExactly("one", "two");
    }

    @Test
    void bothEndsGiveUpAStalledConnection() {
        ManagerSession port = port("heartbeat=500");
        send(port, "held").join();
        receive(port, reader(port), WORK);
        CompletableFuture<Void> loss = port.watch();

        proxy.refuse();
        proxy.stall();

        assertThat(failure(loss)).hasMessageContaining("3 heartbeats of 500 ms");
        assertThat(text(receive(local, reader(local), Scope.NONE))).isEqualTo("held");
    }

    @Test
    void aChangedUsersReaderFailsWithoutItsRightAndResumesWithIt() {
        ManagerSession port = port();
        long reader = reader(port);
        String user = ListeningManager.USER.user();

        CompletableFuture<Void> loss = port.watch();
        port.admin()
                .users()
                .setGrants(user, List.of(new Grant(Right.SEND, Grant.EVERYWHERE)))
                .join();
        assertThat(failure(loss)).hasMessageContaining("has been changed");
        send(port, "one").join();
        assertThat(failure(port.claim(reader, Claim.next(false)))).isInstanceOf(DeniedException.class);

        loss = port.watch();
        local.admin().users().setGrants(user, Grant.DEFAULT).join();
        assertThat(failure(loss)).hasMessageContaining("has been changed");
        assertThat(text(receive(port, reader, Scope.NONE))).isEqualTo("one");
    }

    @Test
    void aClaimWaitsOnWhileItsUserIsChanged() {
        ManagerSession port = port();
        CompletableFuture<Boolean> claim = port.claim(reader(port), Claim.next(true));
        port.checkSend(ORDERS).join();

        local.admin()
                .users()
                .setGrants(ListeningManager.USER.user(), Grant.DEFAULT)
                .join();
        send(local, "one").join();

        assertThat(claim).succeedsWithin(PATIENCE).isEqualTo(true);
    }

    @Test
    void aClaimThatWasEndedIsNotMadeAgainWhenOnlyItsOwnAnswerIsLost() throws IOException {
        ServerSocket server = closing(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        ManagerSession port = hold(ListeningManager.url(server.getLocalPort()) + "&" + NO_HEARTBEAT)
                .connect(ListeningManager.USER);
        CompletableFuture<Long> opened =
                port.openReader(new ReaderSpec(ORDERS, "", ReaderSpec.Kind.PLAIN, "", false, 0));
        CompletableFuture<Boolean> claim;
        try (RawSocket listener = new RawSocket(server.accept()).admitting()) {
            listener.read();
            listener.send('A', new Encoder().putLong(1).putLong(7));
            claim = port.claim(opened.join(), Claim.next(true));
            CompletableFuture<Void> stopped = port.stopWaiting(opened.join());
            listener.read();
            listener.read();
            listener.send('A', new Encoder().putLong(3));
            stopped.join();
        }

        assertThat(claim).succeedsWithin(PATIENCE).isEqualTo(false);
    }

    @Test
    void aCallDoesNotWaitOutAPasswordThatHasChanged() {
        ManagerSession port = port(WAIT_AN_HOUR);
        cutOff(port);
        CompletableFuture<Void> sent = send(port, "never");
        local.admin()
                .users()
                .setPassword(ListeningManager.USER.user(), ListeningManager.quickHash("another"))
                .join();

        proxy.admit();

        assertThat(failure(sent)).isInstanceOf(DeniedException.class);
    }
}
