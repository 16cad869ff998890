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
import io.lanner.network.Network;
import io.lanner.spi.Address;
import io.lanner.spi.Claim;
import io.lanner.spi.Credentials;
import io.lanner.spi.Declaration;
import io.lanner.spi.Envelope;
import io.lanner.spi.Identity;
import io.lanner.spi.Port;
import io.lanner.spi.ReaderSpec;
import io.lanner.spi.Scope;
import io.lanner.spi.Shipment;
import io.lanner.spi.UnreachableException;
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
        Port port = dialer.dial().join();
        CompletableFuture<Boolean> claim = port.claim(reader(port), Claim.next(true));

        proxy.cut();

        assertThat(List.of(failure(port.watch()), failure(claim), failure(send(port, "never"))))
                .allMatch(UnreachableException.class::isInstance);
        Port next = dialer.dial().join();
        send(next, "one").join();
        assertThat(text(receive(next, reader(next), Scope.NONE))).isEqualTo("one");
        next.close();
        eventually(() -> proxy.open() == 0);
        assertThat(proxy.accepted()).isEqualTo(2);
    }

    @Test
    void closingItEndsItsAttempts() throws IOException {
        ServerSocket silent = closing(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
        Network.Dialer dialer = Network.load().dialer(parse(ListeningManager.url(silent.getLocalPort())));
        CompletableFuture<Port> attempt = dialer.dial();

        dialer.close();

        assertThat(attempt).isCompletedExceptionally();
        assertThat(dialer.dial()).isCompletedExceptionally();
    }

    @Test
    void aFullShipmentCrossesAndAMalformedMessageInItDoesNotFailTheRest() {
        Port port = dialer().dial().join();
        assertThat(port.peers().greet(CALLER).join().id()).isEqualTo(local.managerId());
        byte[] head = message("").head().clone();
        head[0] = 99;
        int last = Shipment.MAX_PARCELS - 1;
        List<Shipment.Parcel> parcels = IntStream.range(0, Shipment.MAX_PARCELS)
                .mapToObj(i -> parcel(i, i == last ? new Envelope(head, new byte[0]) : message("x".repeat(150))))
                .toList();

        List<Shipment.Rejection> rejections = port.peers()
                .transfer(new Shipment(UUID.randomUUID(), 1, parcels))
                .join();

        assertThat(rejections)
                .singleElement()
                .extracting(Shipment.Rejection::index, Shipment.Rejection::messageClass)
                .containsExactly(last, MessageClass.NACK_BAD_DST_Q);
        assertThat(orders().messages()).isEqualTo(last);
    }

    @Test
    void administrationLooksAsItDoesLocally() {
        Port port = dialer().dial().join();
        List<Grant> grants = List.of(new Grant(Right.PEEK, "orders.*"));
        port.users().add("added", ListeningManager.quickHash("secret"), grants).join();
        port.declare(Address.queue(".\\shared"), QueueProperties.NONE.withBasePriority(-3), Declaration.CREATE)
                .join();
        port.setQuota(500).join();

        assertThat(port.users().list().join()).contains(new UserInfo("added", grants));
        assertThat(port.describeManager().join())
                .isEqualTo(local.describeManager().join());
        assertThat(port.listPublic().join())
                .hasSize(1)
                .isEqualTo(local.listPublic().join());
        assertThat(hold(url("")).connect(new Credentials("added", "secret")).ready())
                .succeedsWithin(PATIENCE);
        port.users().remove("added").join();
        assertThat(local.users().list().join()).hasSize(1);
    }

    @Test
    void anOutgoingQueueIsPausedListedAndPeekedAt() throws IOException {
        Files.writeString(directory.resolve("lanner.properties"), "peer.b.url=" + url(""));
        restart();
        Port port = port();
        Address remote = Address.queue("b\\private$\\orders");
        port.send(Scope.NONE, remote, message("waiting"), Delivery.RECOVERABLE).join();

        port.pauseOutgoing(remote, true).join();

        assertThat(port.listOutgoing().join())
                .isEqualTo(local.listOutgoing().join())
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

    private static Shipment.Parcel parcel(int index, Envelope message) {
        return new Shipment.Parcel(
                index, "orders", message, (int) message.size(), Delivery.RECOVERABLE, false, false, false, 0, 0);
    }
}
