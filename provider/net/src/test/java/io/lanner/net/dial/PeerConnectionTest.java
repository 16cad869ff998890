package io.lanner.net.dial;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.api.MessageClass;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.api.Share;
import io.lanner.api.UserInfo;
import io.lanner.embedded.ListeningManager;
import io.lanner.net.NetFixture;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The session that a bridge has, and the calls that only administrators and peers make. */
class PeerConnectionTest extends NetFixture {
    private static final Identity CALLER = new Identity("caller", UUID.randomUUID(), UUID.randomUUID(), 1024);

    @Test
    void aPeersSessionEndsWithItsConnection() {
        PeerDialer dialer = dialer();
        PeerSession session = dialer.dial().join();
        proxy.dropAnswers();
        CompletableFuture<Identity> unanswered = session.greet(CALLER);
        eventually(() -> proxy.droppedBytes() > 0);

        proxy.cut();

        assertThat(List.of(
                        failure(session.watch()),
                        failure(unanswered),
                        failure(session.admin().describeManager())))
                .allMatch(UnreachableException.class::isInstance);
        PeerSession next = dialer.dial().join();
        next.greet(CALLER).join();
        next.transfer(new TransferBatch(UUID.randomUUID(), 1, List.of(transfer(0, message("one")))))
                .join();
        assertThat(drain()).containsExactly("one");
        next.close();
        eventually(() -> proxy.open() == 0);
        assertThat(proxy.accepted()).isEqualTo(2);
    }

    @Test
    void closingADialerEndsItsAttempts() throws IOException {
        ServerSocket silent = closing(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        PeerDialer dialer =
                new PeerDialer(parse(ListeningManager.url(silent.getLocalPort())), System::currentTimeMillis);
        CompletableFuture<PeerSession> attempt = dialer.dial();

        dialer.close();

        assertThat(attempt).isCompletedExceptionally();
        assertThat(dialer.dial()).isCompletedExceptionally();
    }

    @Test
    void aFullBatchCrossesAndAMalformedMessageInItDoesNotFailTheRest() {
        PeerSession session = dialer().dial().join();
        assertThat(session.greet(CALLER).join().id()).isEqualTo(local.managerId());
        byte[] head = message("").head().clone();
        head[0] = 99;
        int last = TransferBatch.MAX_TRANSFERS - 1;
        List<TransferBatch.Transfer> transfers = IntStream.range(0, TransferBatch.MAX_TRANSFERS)
                .mapToObj(i -> transfer(i, i == last ? new Envelope(head, new byte[0]) : message("x".repeat(150))))
                .toList();

        List<TransferBatch.Rejection> rejections = session.transfer(new TransferBatch(UUID.randomUUID(), 1, transfers))
                .join();

        assertThat(rejections)
                .singleElement()
                .extracting(TransferBatch.Rejection::index, TransferBatch.Rejection::messageClass)
                .containsExactly(last, MessageClass.NACK_BAD_DST_Q);
        assertThat(orders().messages()).isEqualTo(last);
    }

    @Test
    void administrationLooksAsItDoesLocally() {
        PeerSession session = dialer().dial().join();
        List<Grant> grants = List.of(new Grant(Right.PEEK, "orders.*"));
        session.admin()
                .users()
                .add("added", ListeningManager.quickHash("secret"), grants)
                .join();
        session.admin()
                .declare(Address.queue(".\\shared"), QueueProperties.NONE.withBasePriority(-3), Declaration.CREATE)
                .join();
        session.admin().setQuota(500).join();

        assertThat(session.admin().users().list().join()).contains(new UserInfo("added", grants));
        assertThat(session.admin().describeManager().join())
                .isEqualTo(local.admin().describeManager().join());
        assertThat(session.admin().listPublic().join())
                .hasSize(1)
                .isEqualTo(local.admin().listPublic().join());
        assertThat(remoteManager(url(""))
                        .connect(new Credentials("added", "secret"))
                        .ready())
                .succeedsWithin(TIMEOUT);
        session.admin().users().remove("added").join();
        assertThat(local.admin().users().list().join()).hasSize(1);
    }

    @Test
    void anOutgoingQueueIsPausedListedAndPeekedAt() throws IOException {
        Files.writeString(directory.resolve("lanner.properties"), "peer.b.url=" + url(""));
        restart();
        ManagerSession session = session();
        Address remote = Address.queue("b\\private$\\orders");
        session.send(Scope.NONE, remote, message("waiting"), Delivery.RECOVERABLE)
                .join();

        session.admin().pauseOutgoing(remote, true).join();

        assertThat(session.admin().listOutgoing().join())
                .isEqualTo(local.admin().listOutgoing().join())
                .singleElement()
                .extracting(OutgoingInfo::state, OutgoingInfo::messages)
                .containsExactly(OutgoingInfo.State.PAUSED, 1L);
        long reader = session.openReader(new ReaderSpec(remote, Access.ADMIN, Share.DENY_NONE))
                .join();
        assertThat(session.claim(reader, new Claim(true, Claim.Position.HEAD, 0, 0))
                        .join())
                .isTrue();
        assertThat(text(session.inspect(reader).join())).isEqualTo("waiting");
    }

    private PeerDialer dialer() {
        return closing(new PeerDialer(parse(url("")), System::currentTimeMillis));
    }

    private static TransferBatch.Transfer transfer(int index, Envelope message) {
        return new TransferBatch.Transfer(
                index, "orders", message, (int) message.size(), Delivery.RECOVERABLE, false, false, false, 0, 0);
    }
}
