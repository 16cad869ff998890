package io.lanner.srmp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.config.KeyFile;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.net.transport.Route;
import io.lanner.net.transport.Tls;
import io.lanner.spi.UnreachableException;
import io.lanner.srmp.format.Post;
import io.lanner.support.Causes;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Posts to one machine, over a few connections that it keeps. Thread-safe; its event loop owns the connections. */
final class SrmpClient implements SrmpPeer {
    private static final int MAX_CONNECTIONS = 8;

    private final SrmpUrl url;
    private final @Nullable KeyFile keyStore;
    private final EventLoops loops = new EventLoops("srmp-peer", 1);
    private final EventLoop loop = loops.next();

    private final Deque<SrmpConnection> idle = new ArrayDeque<>();
    private final Deque<CompletableFuture<Void>> waiting = new ArrayDeque<>();
    private int busy;

    SrmpClient(SrmpUrl url, @Nullable KeyFile keyStore) {
        this.url = url;
        this.keyStore = keyStore;
    }

    @Override
    public CompletableFuture<Void> reach() {
        return withConnection(connection -> completedFuture(null));
    }

    @Override
    public CompletableFuture<Post.Answer> post(Post post) {
        return withConnection(connection -> connection.post(post));
    }

    @Override
    public void close() {
        loops.close();
    }

    private <T extends @Nullable Object> CompletableFuture<T> withConnection(
            Function<SrmpConnection, CompletableFuture<T>> use) {
        return EventLoops.begin(
                loop,
                () -> awaitTurn()
                        .thenCompose(turn -> take())
                        .thenCompose(connection ->
                                use.apply(connection).whenComplete((result, failure) -> idle.push(connection)))
                        .whenComplete((result, failure) -> endTurn())
                        .exceptionallyCompose(failure -> failedFuture(new UnreachableException(
                                url.site() + ": " + Failures.describe(Causes.of(failure)), failure))));
    }

    private CompletableFuture<Void> awaitTurn() {
        if (busy < MAX_CONNECTIONS) {
            busy++;
            return completedFuture(null);
        }
        waiting.add(new CompletableFuture<>());
        return waiting.getLast();
    }

    private void endTurn() {
        CompletableFuture<Void> next = waiting.poll();
        if (next == null) {
            busy--;
        } else {
            EventLoops.offer(loop, () -> next.complete(null));
        }
    }

    private CompletableFuture<SrmpConnection> take() {
        idle.removeIf(connection -> !connection.isOpen());
        if (!idle.isEmpty()) {
            return completedFuture(idle.pop());
        }
        return Route.find(url.endpoint(), () -> url.site().tls() ? Tls.forClient(url.trustStore(), keyStore) : null)
                .whenCompleteAsync((route, failure) -> {}, loop)
                .thenCompose(route -> connect(route, 0));
    }

    private CompletableFuture<SrmpConnection> connect(Route route, int index) {
        CompletableFuture<SrmpConnection> attempt =
                SrmpConnection.open(loop, url, route, route.addresses().get(index));
        return index + 1 == route.addresses().size()
                ? attempt
                : attempt.exceptionallyCompose(failure -> connect(route, index + 1));
    }
}
