package io.lanner.net.server;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.Workers;
import io.lanner.net.wire.Login;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.RemoteClient;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Checks passwords, and bounds a listener's connections before and after that. Its monitor guards the counts. */
final class LoginControl {
    static final int MAX_HANDSHAKES = 256;

    /** No more than one thread can hash within the time that a handshake has. */
    static final int MAX_WAITING_HASHES = 16;

    private final Authenticator authenticator;
    private final int maxConnections;

    /** Apart from each other, so that wrong passwords cannot hold up clients that are known. */
    private final Workers slow =
            new Workers("hasher", Math.max(1, Runtime.getRuntime().availableProcessors() / 4), MAX_WAITING_HASHES);

    private final Workers quick = new Workers("admitter", 1, MAX_HANDSHAKES);

    /** Oldest first. */
    private final Set<ServerHandshake> handshakes = new LinkedHashSet<>();

    private int connections;

    LoginControl(Authenticator authenticator, int maxConnections) {
        this.authenticator = authenticator;
        this.maxConnections = maxConnections;
    }

    /** Makes room by rejecting the oldest. Refusing the newest would let idle sockets keep everyone out. */
    synchronized void begun(ServerHandshake handshake) {
        handshakes.add(handshake);
        if (handshakes.size() > MAX_HANDSHAKES) {
            ServerHandshake oldest = handshakes.iterator().next();
            handshakes.remove(oldest);
            oldest.reject(busy());
        }
    }

    synchronized void ended(ServerHandshake handshake) {
        handshakes.remove(handshake);
    }

    /** Checks a login, unless its handshake has ended by the time that its turn comes. */
    CompletableFuture<RemoteClient> logIn(ServerHandshake handshake, Login login) {
        Supplier<RemoteClient> check = () -> {
            if (!isWaiting(handshake)) {
                throw busy();
            }
            return authenticator.logIn(login.credentials(), login.client());
        };
        try {
            return CompletableFuture.supplyAsync(check, authenticator.isCached(login.credentials()) ? quick : slow);
        } catch (RejectedExecutionException full) {
            return failedFuture(busy());
        }
    }

    /** Counts a handshake as a connection from now until {@link #disconnected}, or refuses it. */
    synchronized void connected(ServerHandshake handshake) {
        if (connections >= maxConnections) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("The queue manager has its limit of "
                    + maxConnections + " connections. Close some, or raise maxConnections in lanner.properties.");
        }
        connections++;
        handshakes.remove(handshake);
    }

    synchronized void disconnected() {
        connections--;
    }

    void close() {
        slow.close();
        quick.close();
    }

    private synchronized boolean isWaiting(ServerHandshake handshake) {
        return handshakes.contains(handshake);
    }

    private static MessageQueueException busy() {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "Too many clients are logging in to the queue manager at once.");
    }
}
