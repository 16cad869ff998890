package io.lanner.net.dial;

import io.lanner.config.RemoteUrl;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.net.wire.Call;
import io.lanner.spi.transfer.PeerSession;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Makes single connections to one peer. It has an event loop of its own, so a slow peer delays no other. Thread-safe.
 */
public final class PeerDialer implements AutoCloseable {
    private final RemoteUrl url;
    private final LongSupplier wallClock;
    private final EventLoops loops = new EventLoops("peer", 1);
    private final Map<UUID, CompletableFuture<Connection>> attempts = new ConcurrentHashMap<>();

    /** Takes the clock that the times of forwarded messages go by. */
    public PeerDialer(RemoteUrl url, LongSupplier wallClock) {
        this.wallClock = wallClock;
        this.url = url;
    }

    /**
     * Makes one attempt, without blocking. The session does not reconnect: when its connection is lost, its calls and its
     * {@link PeerSession#watch} fail. Closing it closes the connection.
     */
    public CompletableFuture<PeerSession> dial() {
        // Its calls carry no request ids, so it is a new client each time.
        UUID client = UUID.randomUUID();
        EventLoop loop = loops.next();
        CompletableFuture<Connection> attempt = new CompletableFuture<>();
        // Chained first, so that the session is made on the loop before its connection can be lost.
        CompletableFuture<PeerSession> session = attempt.whenComplete((connection, failure) -> attempts.remove(client))
                .thenApply(connection -> new RemotePeerSession(new SingleConnection(connection, loop), wallClock));
        attempts.put(client, attempt);
        if (loop.isShuttingDown()
                || !EventLoops.offer(loop, () -> ConnectAttempt.begin(url, url.credentials(), client, loop, attempt))) {
            attempt.completeExceptionally(Failures.closed("dialer"));
        }
        return session;
    }

    @Override
    public void close() {
        loops.close();
        attempts.values().forEach(attempt -> attempt.completeExceptionally(Failures.closed("dialer")));
    }

    /** The one session of a connection, which ends with it. */
    private static final class SingleConnection implements CallChannel {
        private static final long SESSION = 1;

        private final Connection connection;
        private final EventLoop loop;
        private final CompletableFuture<Void> loss = new CompletableFuture<>();

        /** Must be made on the loop. */
        SingleConnection(Connection connection, EventLoop loop) {
            this.connection = connection;
            this.loop = loop;
            connection.whenLost(loss::completeExceptionally);
        }

        @Override
        public <R> CompletableFuture<R> call(Call<R> call) {
            return EventLoops.begin(loop, () -> connection.call(SESSION, call));
        }

        @Override
        public CompletableFuture<Void> watch() {
            return loss.copy();
        }

        /** Does not wait: a bridge calls it on the manager's own threads. */
        @Override
        public void close() {
            EventLoops.offer(loop, connection::close);
        }
    }
}
