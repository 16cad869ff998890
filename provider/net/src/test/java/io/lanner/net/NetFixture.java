package io.lanner.net;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanner.api.Delivery;
import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.config.RemoteUrl;
import io.lanner.config.UrlParameters;
import io.lanner.embedded.ListeningManager;
import io.lanner.jms.LannerConnectionFactory;
import io.lanner.net.testing.LoopbackProxy;
import io.lanner.protocol.Protocols;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Manager;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A listening queue manager with one queue, and a proxy in front of it whose address outlasts restarts. */
public abstract class NetFixture {
    public static final Address ORDERS = Address.queue("orders");
    public static final Duration TIMEOUT = Duration.ofSeconds(30);
    public static final Scope.Local WORK = new Scope.Local(1);

    /** So that the only bytes on a connection are a test's own. */
    public static final String NO_HEARTBEAT = "heartbeat=60000";

    private static final MessageId.Source IDS = new MessageId.Source();

    @TempDir
    protected Path directory;

    protected ListeningManager manager;
    protected LoopbackProxy proxy;

    /** A session that does not cross the network. */
    protected ManagerSession local;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

    @BeforeEach
    void listen() throws IOException {
        manager = new ListeningManager(directory);
        proxy = new LoopbackProxy(manager.port());
        local = manager.connect();
        local.admin().declare(ORDERS, QueueProperties.NONE, Declaration.CREATE).join();
    }

    @AfterEach
    void closeAll() throws Exception {
        proxy.close();
        for (AutoCloseable resource : toClose) {
            resource.close();
        }
        manager.close();
    }

    public void stop() {
        proxy.refuse();
        manager.close();
        proxy.cut();
    }

    public void start() {
        start(new ListeningManager(directory));
    }

    public void start(ListeningManager next) {
        manager = next;
        local = manager.connect();
        proxy.pointAt(manager.port());
    }

    public void restart() {
        stop();
        start();
    }

    /** Cuts a session off, and returns once it has noticed. It stays so until the proxy admits it again. */
    public void cutOff(ManagerSession session) {
        proxy.refuse();
        proxy.cut();
        awaitLoss(session);
    }

    /** Returns once a session that the proxy refuses has noticed that its connection is lost. */
    public static void awaitLoss(ManagerSession session) {
        eventually(() ->
                session.ready().handle((nothing, failure) -> failure != null).join());
    }

    /** Lets a session back in, and returns once the manager has had its first calls. An attempt under way may still fail. */
    public void readmit(ManagerSession session) {
        proxy.admit();
        eventually(() ->
                session.ready().handle((nothing, failure) -> failure == null).join());
        session.admin().describeManager().exceptionally(broken -> null).join();
    }

    public void reconnect(ManagerSession session) {
        cutOff(session);
        readmit(session);
    }

    public <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    public String url(String parameters) {
        return ListeningManager.url(proxy.port()) + "&" + parameters;
    }

    public static RemoteUrl parse(String url) {
        return RemoteUrl.parse(UrlParameters.location(url), UrlParameters.of(url, RemoteUrl.PARAMETERS), Path.of(""));
    }

    public Manager remoteManager(String url) {
        return closing(Protocols.connect(parse(url)));
    }

    /** Returns a reconnecting session that has been admitted through the proxy. */
    public ManagerSession session(String parameters) {
        ManagerSession session = remoteManager(url(parameters)).connect(ListeningManager.USER);
        session.ready().join();
        return session;
    }

    public ManagerSession session() {
        return session(NO_HEARTBEAT);
    }

    public LannerConnectionFactory factory(String parameters) {
        return closing(new LannerConnectionFactory(url(parameters)));
    }

    public static Envelope message(String text) {
        return message(new Encoder().putValue(text).toBytes());
    }

    public static Envelope message(byte[] body) {
        return Envelope.of(
                new Headers(IDS.next(), 4, 0, 0, 0, BodyType.TEXT, ORDERS, null, null, null, Map.of()), body);
    }

    public static String text(Optional<Received> received) {
        return new Decoder(received.orElseThrow().message().body()).getString();
    }

    public static CompletableFuture<Void> send(ManagerSession session, Scope scope, String text) {
        return session.send(scope, ORDERS, message(text), Delivery.RECOVERABLE);
    }

    public static CompletableFuture<Void> send(ManagerSession session, String text) {
        return send(session, Scope.NONE, text);
    }

    public static long reader(ManagerSession session) {
        return reader(session, ORDERS);
    }

    public static long reader(ManagerSession session, Address source) {
        return session.openReader(new ReaderSpec(source, "", ReaderSpec.Kind.PLAIN, "", false, 0))
                .join();
    }

    /** Waits for a message. */
    public static Optional<Received> receive(ManagerSession session, long reader, Scope scope) {
        assertThat(session.claim(reader, Claim.next(true)))
                .succeedsWithin(TIMEOUT)
                .isEqualTo(true);
        return session.deliver(reader, scope).join();
    }

    /** Receives what the queue has now, without crossing the network. */
    public List<String> drain() {
        long reader = reader(local);
        List<String> texts = new ArrayList<>();
        while (local.claim(reader, Claim.next(false)).join()) {
            texts.add(text(local.deliver(reader, Scope.NONE).join()));
        }
        local.closeReader(reader).join();
        return texts;
    }

    public QueueInfo orders() {
        return local.admin().describe(ORDERS).join();
    }

    public static Throwable failure(CompletableFuture<?> result) {
        Throwable thrown = catchThrowable(() -> result.get(TIMEOUT.toSeconds(), SECONDS));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    public static void assertFails(ErrorCode code, CompletableFuture<?> result) {
        assertThat(failure(result))
                .isInstanceOfSatisfying(
                        MessageQueueException.class,
                        e -> assertThat(e.errorCode()).as(e.getMessage()).isEqualTo(code));
    }

    public static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(TIMEOUT)
                .until(condition);
    }

    public static <T> T next(BlockingQueue<T> events) throws InterruptedException {
        T event = events.poll(TIMEOUT.toSeconds(), SECONDS);
        assertThat(event).as("the next event").isNotNull();
        return event;
    }
}
