package io.lanner.net;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.network.Endpoint;
import io.lanner.network.RemoteUrl;
import io.lanner.spi.Credentials;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.support.Threads;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One attempt to connect: each of a URL's endpoints in turn, and each of their addresses. Its event loop owns it. */
final class Dialing {
    private record Route(
            List<InetAddress> addresses, @Nullable Tls tls) {}

    private final RemoteUrl url;
    private final Login login;
    private final EventLoop loop;
    private final Iterator<Endpoint> endpoints;
    private final StringJoiner problems = new StringJoiner(" ");
    private final CompletableFuture<Connection> result;
    private @Nullable Throwable lastProblem;

    private Dialing(RemoteUrl url, Login login, EventLoop loop, CompletableFuture<Connection> result) {
        this.url = url;
        this.login = login;
        this.loop = loop;
        this.endpoints = url.endpoints().iterator();
        this.result = result;
    }

    /**
     * Begins an attempt, on its loop. The result completes there too, with a connection or a
     * {@code MessageQueueException}, unless the loop stops first.
     */
    static void begin(
            RemoteUrl url,
            @Nullable Credentials credentials,
            UUID client,
            EventLoop loop,
            CompletableFuture<Connection> result) {
        if (credentials == null) {
            result.completeExceptionally(
                    new DeniedException(
                            url
                                    + " admits only its users. Give a user and a password, or add ?user=NAME&password=SECRET to the URL."));
        } else {
            new Dialing(
                            url,
                            new Login(credentials, client, (int) url.heartbeat().toMillis()),
                            loop,
                            result)
                    .tryNextEndpoint();
        }
    }

    private void tryNextEndpoint() {
        if (!endpoints.hasNext()) {
            result.completeExceptionally(new UnreachableException(problems.toString(), lastProblem));
            return;
        }
        Endpoint endpoint = endpoints.next();
        // A name can take long to resolve and a trust store is a file, so they get a thread of their own.
        Executor resolver = task -> Threads.daemon("resolver", task).start();
        var unused = CompletableFuture.supplyAsync(() -> resolve(endpoint), resolver)
                .whenComplete((route, failure) -> Loops.offer(loop, () -> {
                    if (failure == null) {
                        tryAddress(endpoint, route, 0);
                    } else {
                        failed(endpoint, Failures.unwrap(failure));
                    }
                }));
    }

    private Route resolve(Endpoint endpoint) {
        Tls tls = url.tls() ? Tls.forClient(url.trustStore()) : null;
        try {
            return new Route(List.of(InetAddress.getAllByName(endpoint.host())), tls);
        } catch (UnknownHostException e) {
            throw new CompletionException(e);
        }
    }

    private void tryAddress(Endpoint endpoint, Route route, int index) {
        var unused = shakeHands(endpoint, route, index).whenComplete((connection, failure) -> {
            if (failure == null) {
                result.complete(connection);
            } else if (isUnanswered(failure) && index + 1 < route.addresses().size()) {
                tryAddress(endpoint, route, index + 1);
            } else {
                failed(endpoint, failure);
            }
        });
    }

    private CompletableFuture<Connection> shakeHands(Endpoint endpoint, Route route, int index) {
        if (loop.isShuttingDown()) {
            return failedFuture(Failures.closed("connection"));
        }
        try {
            return new Handshake(endpoint, login).begin(loop, route.addresses().get(index), route.tls());
        } catch (RuntimeException noSocket) {
            return failedFuture(noSocket);
        }
    }

    /** An address that did answer has said why it refuses, which the next address's silence would hide. */
    private static boolean isUnanswered(Throwable failure) {
        return failure.getCause() instanceof SocketException || failure.getCause() instanceof TimeoutException;
    }

    private void failed(Endpoint endpoint, Throwable failure) {
        if (failure instanceof MessageQueueException sameForEveryEndpoint) {
            result.completeExceptionally(sameForEveryEndpoint);
            return;
        }
        lastProblem = failure;
        problems.add("Cannot connect to " + endpoint + ". " + Failures.describe(failure));
        tryNextEndpoint();
    }
}
