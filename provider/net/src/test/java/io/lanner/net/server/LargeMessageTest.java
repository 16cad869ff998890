package io.lanner.net.server;

import static io.lanner.net.NetFixture.NO_HEARTBEAT;
import static io.lanner.net.NetFixture.ORDERS;
import static io.lanner.net.NetFixture.TIMEOUT;
import static io.lanner.net.NetFixture.WORK;
import static io.lanner.net.NetFixture.assertFails;
import static io.lanner.net.NetFixture.eventually;
import static io.lanner.net.NetFixture.failure;
import static io.lanner.net.NetFixture.message;
import static io.lanner.net.NetFixture.parse;
import static io.lanner.net.NetFixture.reader;
import static io.lanner.net.NetFixture.receive;
import static io.lanner.net.NetFixture.send;
import static io.lanner.net.NetFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageClass;
import io.lanner.api.QueueProperties;
import io.lanner.embedded.ListeningManager;
import io.lanner.embedded.SizedManager;
import io.lanner.net.RawSocket;
import io.lanner.net.dial.PeerDialer;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.protocol.Protocols;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.TransferBatch;
import io.lanner.spi.transfer.TransferBatch.Rejection;
import io.lanner.spi.transfer.TransferBatch.Transfer;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A manager that takes its heap to be 64 MiB. One message of 12 MiB at a time can move each way, and one of 40 MiB never. */
@Tag("slow")
class LargeMessageTest {
    private static final int MIB = 1 << 20;
    private static final int LARGE = 12 * MIB;
    private static final int TOO_LARGE = 40 * MIB;
    private static final int SLOW_STEP_BYTES = 8 << 10;
    private static final int SEND = 11;
    private static final int SEND_PIPELINED = 19;
    private static final int COMMIT = 14;
    private static final int BROWSE = 28;

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private SizedManager manager;
    private LoopbackProxy proxy;

    @BeforeEach
    void start() throws IOException {
        manager = new SizedManager(directory, 64 * MIB);
        proxy = new LoopbackProxy(manager.port());
        manager.local()
                .admin()
                .declare(ORDERS, QueueProperties.NONE, Declaration.CREATE)
                .join();
    }

    @AfterEach
    void stop() throws Exception {
        proxy.close();
        for (AutoCloseable resource : toClose) {
            resource.close();
        }
        manager.close();
    }

    @Test
    void manySendersAndReceiversTakeTurnsAndEveryByteArrives() {
        byte[] body = new byte[LARGE];
        new Random(1).nextBytes(body);
        List<ManagerSession> sessions = Stream.generate(this::session).limit(5).toList();

        sessions.stream()
                .map(session -> inThread(() -> sendLarge(session, body)))
                .toList()
                .forEach(CompletableFuture::join);
        List<CompletableFuture<byte[]>> received = sessions.stream()
                .map(session -> inThread(() -> receive(session, reader(session), Scope.NONE)
                        .orElseThrow()
                        .message()
                        .body()))
                .toList();

        assertThat(received).allMatch(arrived -> Arrays.equals(arrived.join(), body));
        assertThat(proxy.accepted()).isEqualTo(5);
        eventually(() -> inTransit() == 0);
    }

    @Test
    void aSendThatCanNeverFitFailsAloneAndSaysWhy() {
        ManagerSession session = session();
        send(session, WORK, "before").join();

        assertThat(failure(session.send(Scope.NONE, ORDERS, message(new byte[TOO_LARGE]), Delivery.RECOVERABLE)))
                .hasMessageContainingAll(
                        "did not take the call", "4194", "messages in transit", "Raise the queue manager's heap");

        session.commit(WORK).join();
        send(session, "after").join();
        assertThat(waiting()).isEqualTo(2);
        assertThat(proxy.accepted()).isOne();
    }

    @Test
    void aPipelinedSendThatIsSkippedFailsItsCommit() throws IOException {
        RawSocket client = raw();
        for (Envelope message : List.of(message("small"), message(new byte[TOO_LARGE]))) {
            Encoder call = RawSocket.queue(RawSocket.call(1, SEND_PIPELINED).putLong(WORK.id()), "orders");
            client.send('C', call.putBytes(message.head()).putBytes(message.body()));
            assertThat(answer(client).kind()).isEqualTo('A');
        }

        client.send('C', RawSocket.call(2, COMMIT).putLong(WORK.id()));

        assertThat(answer(client).text()).contains("messages in transit");
        assertThat(waiting()).isZero();
    }

    @Test
    void aPeersMessageThatCanNeverFitIsRefusedForGoodAndTheNextIsTaken() {
        PeerSession peer = closing(new PeerDialer(parse(url()), System::currentTimeMillis))
                .dial()
                .join();
        peer.greet(new Identity("a", UUID.randomUUID(), UUID.randomUUID(), 64 * MIB))
                .join();
        UUID stream = UUID.randomUUID();

        List<Rejection> rejections =
                peer.transfer(batch(stream, 1, new byte[TOO_LARGE])).join();

        assertThat(rejections).singleElement().satisfies(rejection -> {
            assertThat(rejection.index()).isEqualTo(7);
            assertThat(rejection.messageClass()).isEqualTo(MessageClass.NACK_MESSAGE_TOO_LARGE);
            assertThat(rejection.reason()).contains("messages in transit");
        });
        assertThat(peer.transfer(batch(stream, 2, new byte[1])).join()).isEmpty();
        // A repeat of what has arrived must not become a dead letter too.
        assertThat(peer.transfer(batch(stream, 2, new byte[TOO_LARGE])).join()).isEmpty();
        assertThat(waiting()).isOne();
    }

    @Test
    void aStoredMessageThatCanNeverBeLoadedIsNotCountedAndLaterOnesPass() {
        restart(1024L * MIB);
        sendLarge(manager.local(), new byte[TOO_LARGE]);
        send(manager.local(), "later").join();
        restart(64 * MIB);
        ManagerSession session = session();
        long reader = reader(session);

        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, session.browse(ORDERS, "", 0));
        assertThat(session.claim(reader, Claim.next(false)).join()).isTrue();
        assertFails(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, session.deliver(reader, WORK));
        assertThat(text(receive(session, reader, Scope.NONE))).isEqualTo("later");
        assertThat(proxy.accepted()).isOne();

        restart(1024L * MIB);
        ManagerSession local = manager.local();
        assertThat(receive(local, reader(local), Scope.NONE).orElseThrow().deliveryCount())
                .isOne();
    }

    @Test
    void aSenderThatStallsLosesItsTurnButNotItsConnectionWhileSmallCallsGoOn() throws IOException {
        RawSocket stalled = raw();
        byte[] frame = largeSend();
        stalled.out.write(frame, 0, MIB);
        eventually(() -> inTransit() > 0);
        ManagerSession session = session();

        CompletableFuture<Boolean> large = inThread(() -> sendLarge(session, new byte[LARGE]));
        // These share a socket with the send that waits.
        for (int i = 0; i < 20; i++) {
            send(session, "small").join();
        }
        assertThat(large).isNotDone();

        assertThat(large).succeedsWithin(TIMEOUT);
        assertThat(answer(stalled).text()).contains("less than 64 KiB in 3 s");
        stalled.out.write(frame, MIB, frame.length - MIB);
        stalled.out.write(frame);
        assertThat(answer(stalled).kind()).isEqualTo('A');
        assertThat(waiting()).isEqualTo(22);
    }

    @Test
    void aSenderOnASlowLinkIsPassedAndItsMessageArrives() throws Exception {
        RawSocket slow = raw();
        ByteArrayInputStream frame = new ByteArrayInputStream(largeSend());

        slowly(() -> slow.out.write(frame.readNBytes(SLOW_STEP_BYTES)), () -> {
            eventually(() -> inTransit() > 0);
            sendLarge(session(), new byte[LARGE]);
        });
        frame.transferTo(slow.out);

        assertThat(answer(slow).kind()).isEqualTo('A');
        assertThat(waiting()).isEqualTo(2);
        eventually(() -> inTransit() == 0);
    }

    @Test
    void aReaderOnASlowLinkIsPassedAndGetsAllOfItsAnswer() throws Exception {
        sendLarge(manager.local(), new byte[LARGE]);
        restart(64 * MIB);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), manager.port());
        closing(new RawSocket(socket)).admitted().send('C', browse());
        DataInputStream in = new DataInputStream(socket.getInputStream());
        AtomicInteger unread = new AtomicInteger(in.readInt());

        slowly(() -> unread.addAndGet(-in.readNBytes(SLOW_STEP_BYTES).length), () -> {
            assertThat(session().browse(ORDERS, "", 0).join()).isPresent();
        });

        assertThat(unread).hasPositiveValue();
        assertThat(in.readNBytes(unread.get()).length).isEqualTo(unread.get());
        eventually(() -> inTransit() == 0);
    }

    @Test
    void aSendDoesNotWaitForEveryStalledClientAheadOfIt() throws IOException {
        byte[] frame = largeSend();
        raw().out.write(frame, 0, 20_000);
        eventually(() -> inTransit() > 0);
        for (int i = 0; i < 60; i++) {
            raw().out.write(frame, 0, 20_000);
        }

        // Their turns would last for three minutes.
        assertThat(inThread(() -> sendLarge(session(), new byte[LARGE]))).succeedsWithin(TIMEOUT);
    }

    @Test
    void aConnectionWhoseFrameWaitsKeepsHearingFromTheListener() throws IOException {
        byte[] frame = largeSend();
        RawSocket first = raw();
        first.out.write(frame, 0, MIB);
        eventually(() -> inTransit() > 0);
        RawSocket second = raw();

        second.out.write(frame, 0, 20_000);

        // Its own heartbeat is due only after a minute.
        assertThat(second.read().kind()).isEqualTo('P');
        first.close();
        second.out.write(frame, 20_000, frame.length - 20_000);
        assertThat(answer(second).kind()).isEqualTo('A');
    }

    @Test
    void aClientThatNeverReadsItsAnswerLosesItsTurn() throws IOException {
        sendLarge(manager.local(), new byte[LARGE]);
        restart(64 * MIB);
        raw().send('C', browse());
        eventually(() -> inTransit() > LARGE);
        ManagerSession session = session();

        assertThat(receive(session, reader(session), Scope.NONE)
                        .orElseThrow()
                        .message()
                        .body()
                        .length)
                .isEqualTo(LARGE);

        eventually(() -> inTransit() == 0);
    }

    @Test
    void manyUnfinishedFramesOfMiddlingSizeHoldOnlyAPartOfTheHeap() throws IOException {
        for (int i = 0; i < 100; i++) {
            raw().out
                    .write(ByteBuffer.allocate(20_000)
                            .putInt(MIB)
                            .put((byte) 'C')
                            .array());
        }
        ManagerSession session = session();

        session.send(Scope.NONE, ORDERS, message(new byte[100_000]), Delivery.RECOVERABLE)
                .join();

        assertThat(inTransit()).isBetween((long) MIB, 4L * MIB);
    }

    @Test
    void clientsThatNeverReadTheirSmallAnswersHoldLittleDirectMemory() throws IOException {
        sendLarge(manager.local(), new byte[15_000]);
        long before = directBytes();
        byte[] browse = browse().toBytes();
        for (int i = 0; i < 12; i++) {
            RawSocket client = raw();
            for (int call = 0; call < 1000; call++) {
                client.send('C', browse);
            }
        }
        ManagerSession session = session();

        // Each waits behind whatever browsing the listener has taken on.
        for (int i = 0; i < 100; i++) {
            assertThat(session.browse(ORDERS, "", 0).join()).isPresent();
        }

        assertThat(directBytes() - before).isLessThan(40 * MIB);
    }

    private interface Step {
        void take() throws IOException;
    }

    /** Plays a link of about 1 Mbit/s, for as long as something else is being done. */
    private static void slowly(Step step, Runnable meanwhile) throws InterruptedException {
        ScheduledExecutorService link = Executors.newSingleThreadScheduledExecutor();
        Callable<Boolean> once = () -> {
            step.take();
            return true;
        };
        var unused = link.scheduleAtFixedRate(() -> new FutureTask<>(once).run(), 0, 60, TimeUnit.MILLISECONDS);
        try {
            meanwhile.run();
        } finally {
            link.shutdown();
        }
        assertThat(link.awaitTermination(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    }

    private static Encoder browse() {
        return RawSocket.text(RawSocket.queue(RawSocket.call(1, BROWSE), "orders"), "")
                .putLong(0);
    }

    private static long directBytes() {
        return ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                .metric()
                .usedDirectMemory();
    }

    private void restart(long heapBytes) {
        manager.close();
        manager = new SizedManager(directory, heapBytes);
        proxy.pointAt(manager.port());
    }

    private String url() {
        return ListeningManager.url(proxy.port()) + "&" + NO_HEARTBEAT;
    }

    private ManagerSession session() {
        ManagerSession session = closing(Protocols.connect(parse(url()))).connect(ListeningManager.USER);
        session.ready().join();
        return session;
    }

    private RawSocket raw() throws IOException {
        return closing(new RawSocket(manager.port())).admitted();
    }

    private <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    private long waiting() {
        return manager.local().admin().describe(ORDERS).join().messages();
    }

    private long inTransit() {
        return manager.local().admin().memory().join().stream()
                .filter(pool -> pool.pool().equals("transit"))
                .findAny()
                .orElseThrow()
                .usedBytes();
    }

    private static boolean sendLarge(ManagerSession session, byte[] body) {
        session.send(Scope.NONE, ORDERS, message(body), Delivery.RECOVERABLE).join();
        return true;
    }

    /** Returns the frame of a recoverable send, with its body detached. */
    private static byte[] largeSend() {
        byte[] fields = RawSocket.queue(RawSocket.call(1, SEND).putByte(0), "orders")
                .putBytes(message("").head())
                .putInt(-1)
                .putByte(1)
                .toBytes();
        int length = 1 + Integer.BYTES + 1 + fields.length + LARGE;
        return ByteBuffer.allocate(Integer.BYTES + length)
                .putInt(length)
                .put((byte) 'B')
                .putInt(LARGE)
                .put((byte) 'C')
                .put(fields)
                .array();
    }

    private static TransferBatch batch(UUID stream, long number, byte[] body) {
        return new TransferBatch(
                stream,
                number,
                List.of(new Transfer(
                        7, "orders", message(body), body.length, Delivery.RECOVERABLE, false, false, false, 0, 0)));
    }

    private static RawSocket.Frame answer(RawSocket client) throws IOException {
        RawSocket.Frame frame = client.read();
        return frame.kind() == 'P' ? answer(client) : frame;
    }

    private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}
