package io.lanner.net;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.MessageQueueException;
import io.lanner.network.Endpoint;
import io.lanner.network.LocalSocket;
import io.lanner.network.RemoteUrl;
import io.lanner.spi.Credentials;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.support.Causes;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.SocketException;
import java.util.Iterator;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One attempt to connect: each of a URL's endpoints in turn, and each of their addresses. Its event loop owns it. */
final class Dialing {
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
        LocalSocket socket = url.socket();
        if (credentials == null && socket == null) {
            result.completeExceptionally(
                    new DeniedException(
                            url
                                    + " admits only its users. Give a user and a password, or add ?user=NAME&password=SECRET to the URL."));
            return;
        }
        Login login = new Login(credentials != null ? credentials : Credentials.OWNER, client, (int)
                url.heartbeat().toMillis());
        Dialing dialing = new Dialing(url, login, loop, result);
        if (socket == null) {
            dialing.tryNextEndpoint();
        } else {
            dialing.trySocket(socket);
        }
    }

    /** Connecting on this machine does not wait for the other end. */
    private void trySocket(LocalSocket socket) {
        try {
            var unused = Handshake.begin(loop, login, url.toString(), socket.connect())
                    .whenComplete((connection, failure) -> {
                        if (failure == null) {
                            result.complete(connection);
                        } else {
                            failed(url, failure);
                        }
                    });
        } catch (IOException | RuntimeException e) {
            failed(
                    url,
                    new IOException(
                            "No queue manager is running there, or it is another user's (" + e.getMessage() + ")", e));
        }
    }

    private void tryNextEndpoint() {
        if (!endpoints.hasNext()) {
            result.completeExceptionally(new UnreachableException(problems.toString(), lastProblem));
            return;
        }
        Endpoint endpoint = endpoints.next();
        var unused = Route.find(endpoint, () -> url.tls() ? Tls.forClient(url.trustStore(), null) : null)
                .whenComplete((route, failure) -> Loops.offer(loop, () -> {
                    if (failure == null) {
                        tryAddress(endpoint, route, 0);
                    } else {
                        failed(endpoint, Causes.of(failure));
                    }
                }));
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
            return Handshake.begin(loop, login, endpoint, route.addresses().get(index), route.newChannel(endpoint));
        } catch (RuntimeException noSocket) {
            return failedFuture(noSocket);
        }
    }

    /** An address that did answer has said why it refuses, which the next address's silence would hide. */
    private static boolean isUnanswered(Throwable failure) {
        return failure.getCause() instanceof SocketException || failure.getCause() instanceof TimeoutException;
    }

    private void failed(Object place, Throwable failure) {
        if (failure instanceof MessageQueueException sameForEveryEndpoint) {
            result.completeExceptionally(sameForEveryEndpoint);
            return;
        }
        lastProblem = failure;
        problems.add("Cannot connect to " + place + ". " + Failures.describe(failure));
        tryNextEndpoint();
    }
}
