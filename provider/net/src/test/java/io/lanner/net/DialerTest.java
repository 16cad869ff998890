package io.lanner.net;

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
import io.lanner.protocol.Network;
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

/** The port that a forwarder has, and the calls that only administrators and peers make. */
class DialerTest extends NetFixture {
    private static final Identity CALLER = new Identity("caller", UUID.randomUUID(), UUID.randomUUID(), 1024);

    @Test
    void itsPortEndsWithItsConnection() {
        Network.Dialer dialer = dialer();
        PeerSession port = dialer.dial().join();
        proxy.dropAnswers();
        CompletableFuture<Identity> unanswered = port.greet(CALLER);
        eventually(() -> proxy.droppedBytes() > 0);

        proxy.cut();

        assertThat(List.of(
                        failure(port.watch()),
                        failure(unanswered),
                        failure(port.admin().describeManager())))
                .allMatch(UnreachableException.class::isInstance);
        PeerSession next = dialer.dial().join();
        next.greet(CALLER).join();
        next.transfer(new TransferBatch(UUID.randomUUID(), 1, List.of(parcel(0, message("one")))))
                .join();
        assertThat(drain()).containsExactly("one");
        next.close();
        eventually(() -> proxy.open() == 0);
        assertThat(proxy.accepted()).isEqualTo(2);
    }

    @Test
    void closingItEndsItsAttempts() throws IOException {
        ServerSocket silent = closing(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        Network.Dialer dialer = Network.load().dialer(parse(ListeningManager.url(silent.getLocalPort())));
        CompletableFuture<PeerSession> attempt = dialer.dial();

        dialer.close();

        assertThat(attempt).isCompletedExceptionally();
        assertThat(dialer.dial()).isCompletedExceptionally();
    }

    @Test
    void aFullShipmentCrossesAndAMalformedMessageInItDoesNotFailTheRest() {
        PeerSession port = dialer().dial().join();
        assertThat(port.greet(CALLER).join().id()).isEqualTo(local.managerId());
        byte[] head = message("").head().clone();
        head[0] = 99;
        int last = TransferBatch.MAX_TRANSFERS - 1;
        List<TransferBatch.Transfer> parcels = IntStream.range(0, TransferBatch.MAX_TRANSFERS)
                .mapToObj(i -> parcel(i, i == last ? new Envelope(head, new byte[0]) : message("x".repeat(150))))
                .toList();

        List<TransferBatch.Rejection> rejections =
                port.transfer(new TransferBatch(UUID.randomUUID(), 1, parcels)).join();

        assertThat(rejections)
                .singleElement()
                .extracting(TransferBatch.Rejection::index, TransferBatch.Rejection::messageClass)
                .containsExactly(last, MessageClass.NACK_BAD_DST_Q);
        assertThat(orders().messages()).isEqualTo(last);
    }

    @Test
    void administrationLooksAsItDoesLocally() {
        PeerSession port = dialer().dial().join();
        List<Grant> grants = List.of(new Grant(Right.PEEK, "orders.*"));
        port.admin()
                .users()
                .add("added", ListeningManager.quickHash("secret"), grants)
                .join();
        port.admin()
                .declare(Address.queue(".\\shared"), QueueProperties.NONE.withBasePriority(-3), Declaration.CREATE)
                .join();
        port.admin().setQuota(500).join();

        assertThat(port.admin().users().list().join()).contains(new UserInfo("added", grants));
        assertThat(port.admin().describeManager().join())
                .isEqualTo(local.admin().describeManager().join());
        assertThat(port.admin().listPublic().join())
                .hasSize(1)
                .isEqualTo(local.admin().listPublic().join());
        assertThat(hold(url("")).connect(new Credentials("added", "secret")).ready())
                .succeedsWithin(PATIENCE);
        port.admin().users().remove("added").join();
        assertThat(local.admin().users().list().join()).hasSize(1);
    }

    @Test
    void anOutgoingQueueIsPausedListedAndPeekedAt() throws IOException {
        Files.writeString(directory.resolve("lanner.properties"), "peer.b.url=" + url(""));
        restart();
        ManagerSession port = port();
        Address remote = Address.queue("b\\private$\\orders");
        port.send(Scope.NONE, remote, message("waiting"), Delivery.RECOVERABLE).join();

        port.admin().pauseOutgoing(remote, true).join();

        assertThat(port.admin().listOutgoing().join())
                .isEqualTo(local.admin().listOutgoing().join())
                .singleElement()
                .extracting(OutgoingInfo::state, OutgoingInfo::messages)
                .containsExactly(OutgoingInfo.State.PAUSED, 1L);
        long reader = port.openReader(new ReaderSpec(remote, Access.ADMIN, Share.DENY_NONE))
                .join();
        assertThat(port.claim(reader, new Claim(true, Claim.Position.HEAD, 0, 0))
                        .join())
                .isTrue();
        assertThat(text(port.inspect(reader).join())).isEqualTo("waiting");
    }

    private Network.Dialer dialer() {
        return closing(Network.load().dialer(parse(url(""))));
    }

    private static TransferBatch.Transfer parcel(int index, Envelope message) {
        return new TransferBatch.Transfer(
                index, "orders", message, (int) message.size(), Delivery.RECOVERABLE, false, false, false, 0, 0);
    }
}
