package io.lanner.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.ListeningManager;
import io.lanner.protocol.Network;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What an admitted client can and cannot make its listener do. */
class LimitsTest extends NetFixture {
    private static final int DESCRIBE = 41;
    private static final int DELETE_QUEUE = 42;
    private static final int OPEN_READER = 20;
    private static final int CLAIM = 23;
    private static final int INSPECT = 26;

    static Stream<Encoder> malformedCalls() {
        return Stream.of(
                RawSocket.call(1, 255),
                RawSocket.call(1, DESCRIBE),
                RawSocket.call(1, DESCRIBE).putByte(9),
                RawSocket.call(1, DESCRIBE).putByte(0).putInt(Integer.MAX_VALUE),
                RawSocket.queue(RawSocket.call(1, DESCRIBE), "orders").putByte(0));
    }

    @ParameterizedTest
    @MethodSource("malformedCalls")
    void aMalformedFrameClosesOnlyItsConnection(Encoder call) throws IOException {
        ManagerSession other = port();
        RawSocket client = admitted();

        client.send('C', call);

        client.assertEnds();
        send(other, "unharmed").join();
        assertThat(proxy.accepted()).isOne();
    }

    @Test
    void aFrameOverTheLimitIsRefusedByItsLengthAlone() throws IOException {
        RawSocket client = admitted();

        client.out.writeInt(((2 * 64 + 16) << 20) + 1);

        client.assertEnds();
    }

    @Test
    void anInvalidValueIsRefusedAndTheConnectionStays() {
        ManagerSession port = port();
        byte[] head = message("").head().clone();
        head[0] = 99;

        assertFails(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                port.send(Scope.NONE, ORDERS, new Envelope(head, new byte[0]), Delivery.EXPRESS));
        assertFails(ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME, port.checkSend(new Address(Address.Kind.TOPIC, "a,b")));
        assertFails(ErrorCode.MQ_ERROR_INVALID_PARAMETER, port.createTemporary(Address.queue("lasting")));
        assertFails(ErrorCode.MQ_ERROR_INVALID_PARAMETER, port.browse(ORDERS, "a = = 1", 0));
        assertFails(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                port.claim(reader(port), new Claim(false, Claim.Position.HEAD, 0, -1)));
        assertThat(proxy.accepted()).isOne();
    }

    @Test
    void anOversizedMessageIsRefusedByTheClientAndAStoredOneIsStillReceived() throws IOException {
        byte[] large = new byte[20 << 20];
        local.send(Scope.NONE, ORDERS, message(large), Delivery.RECOVERABLE).join();
        Files.writeString(directory.resolve("lanner.properties"), "maxMessageSize=1");
        restart();
        ManagerSession port = port();

        assertThat(failure(port.send(WORK, ORDERS, message(large), Delivery.RECOVERABLE)))
                .hasMessageContaining("limit of 1024 bytes");
        assertFails(
                ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE,
                port.send(Scope.NONE, ORDERS, message(large), Delivery.EXPRESS));
        assertFails(ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_SIZE, port.browse(ORDERS, " ".repeat(large.length), 0));

        assertThat(receive(port, reader(port), Scope.NONE)
                        .orElseThrow()
                        .message()
                        .body()
                        .length)
                .isEqualTo(large.length);
        assertThat(proxy.accepted()).isOne();
    }

    @Test
    void aLongListOfQueuesIsReceived() {
        ManagerSession port = port();
        IntStream.range(0, 20_000)
                .mapToObj(i ->
                        port.admin().declare(Address.queue("queue " + i), QueueProperties.NONE, Declaration.CREATE))
                .toList()
                .forEach(CompletableFuture::join);

        List<QueueInfo> listed = port.admin().listQueues().join();

        assertThat(listed.size()).isGreaterThan(20_000);
        assertThat(listed.equals(local.admin().listQueues().join())).isTrue();
    }

    @Test
    void aSenderWaitsWhileItsLinkIsStalled() throws Exception {
        ManagerSession port = port();
        Envelope megabyte = message(new byte[1 << 20]);
        List<CompletableFuture<Void>> sends = new CopyOnWriteArrayList<>();
        proxy.stall();
        Thread sender = new Thread(() -> IntStream.range(0, 40)
                .forEach(i -> sends.add(port.send(Scope.NONE, ORDERS, megabyte, Delivery.RECOVERABLE))));
        sender.start();

        eventually(() -> sends.size() >= 16 && sender.getState() == Thread.State.WAITING);
        assertThat(sends).hasSize(16);

        proxy.resume();
        sender.join();
        sends.forEach(CompletableFuture::join);
        assertThat(orders().messages()).isEqualTo(40);
    }

    @Test
    void theCallsOfAClientThatDoesNotReadWaitUntilItDoes() throws Exception {
        local.send(Scope.NONE, ORDERS, message(new byte[1 << 20]), Delivery.EXPRESS)
                .join();
        local.admin()
                .declare(Address.queue("marker"), QueueProperties.NONE, Declaration.CREATE)
                .join();
        RawSocket client = admitted();
        int peeks = 100;
        openAndPeek(client);
        for (int i = 0; i < peeks; i++) {
            client.send('C', RawSocket.call(i, INSPECT).putLong(1));
        }
        client.send('C', RawSocket.queue(RawSocket.call(peeks, DELETE_QUEUE), "marker"));

        // 100 MiB of answers fit in no socket, so the deletion that follows them has to wait.
        assertThat(client.read().kind()).isEqualTo('A');
        ManagerSession other = port();
        for (int i = 0; i < 200; i++) {
            assertThat(other.admin().describe(Address.queue("marker"))).succeedsWithin(PATIENCE);
        }

        for (int i = 0; i < peeks; i++) {
            assertThat(client.read().kind()).isEqualTo('A');
        }
        assertFails(ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, local.admin().describe(Address.queue("marker")));
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns it to the listener.
    void callsWaitWhileTooManyAreUnanswered() throws Exception {
        CompletableFuture<List<TransferBatch.Rejection>> stored = new CompletableFuture<>();
        AtomicInteger taken = new AtomicInteger();
        UnaryOperator<Object> slowTransfer = result -> {
            taken.incrementAndGet();
            return stored;
        };
        UnaryOperator<Object> slowPeer = peer -> changing(PeerSession.class, peer, "transfer", slowTransfer);
        UnaryOperator<Object> slowPort = port -> changing(RemoteClient.PipelinedSession.class, port, "peer", slowPeer);
        UnaryOperator<Object> slowGuest = guest -> changing(RemoteClient.class, guest, "connect", slowPort);
        stop();
        start(new ListeningManager(
                directory, ListeningManager.LOOPBACK, host -> changing(Authenticator.class, host, "logIn", slowGuest)));
        // It has no window of its own.
        PeerSession dialed =
                closing(Network.load().dialer(parse(url("")))).dial().join();

        var megabyte = new TransferBatch.Transfer(
                0, "orders", message(new byte[1 << 20]), 0, Delivery.RECOVERABLE, false, false, false, 0, 0);
        var sends = Stream.generate(() -> dialed.transfer(new TransferBatch(UUID.randomUUID(), 1, List.of(megabyte))))
                .limit(24)
                .toList();

        eventually(() -> taken.get() >= 16);
        ManagerSession other = port();
        for (int i = 0; i < 200; i++) {
            other.checkSend(ORDERS).join();
        }
        assertThat(taken).hasValue(16);
        stored.complete(List.of());
        sends.forEach(CompletableFuture::join);
    }

    @Test
    void portsAreLimitedAndThoseThatAreDroppedUnclosedStopCounting() {
        Manager hold = hold(url(""));
        Supplier<ManagerSession> opener = () -> hold.connect(ListeningManager.USER);
        List<ManagerSession> ports = new ArrayList<>(
                Stream.generate(opener).limit(ServedPorts.MAX_PORTS).toList());
        ports.stream().map(port -> port.checkSend(ORDERS)).toList().forEach(CompletableFuture::join);
        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, opener.get().checkSend(ORDERS));

        ports.clear();

        eventually(() -> {
            System.gc();
            return opener.get()
                    .checkSend(ORDERS)
                    .handle((nothing, failure) -> failure == null)
                    .join();
        });
    }

    @Test
    void readersAreLimited() {
        ManagerSession port = port();
        long original = reader(port);
        Stream.generate(() -> port.copyReader(original, 0))
                .limit(ServedPorts.MAX_READERS - 1)
                .toList()
                .forEach(CompletableFuture::join);
        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, port.copyReader(original, 0));

        port.closeReader(original + 1).join();

        assertThat(port.copyReader(original, 0)).succeedsWithin(PATIENCE);
    }

    /** Returns an object that passes every call on, and changes what one method returns. */
    private static <T> T changing(Class<T> type, Object real, String name, UnaryOperator<Object> change) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    return method.getName().equals(name) ? change.apply(result) : result;
                }));
    }

    private RawSocket admitted() throws IOException {
        return closing(new RawSocket(manager.port())).admitted();
    }

    /** Opens reader 1 on the queue, and has it peek at the first message. */
    private static void openAndPeek(RawSocket client) throws IOException {
        Encoder spec = RawSocket.queue(RawSocket.call(1, OPEN_READER), "orders");
        client.send(
                'C',
                spec.putInt(0)
                        .putByte(0)
                        .putInt(0)
                        .putByte(0)
                        .putLong(0)
                        .putByte(1)
                        .putByte(0)
                        .putByte(0));
        assertThat(client.read().kind()).isEqualTo('A');
        client.send(
                'C',
                RawSocket.call(2, CLAIM)
                        .putLong(1)
                        .putByte(1)
                        .putByte(0)
                        .putLong(0)
                        .putLong(0));
        assertThat(client.read().kind()).isEqualTo('A');
    }
}
