package io.lanner.net;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.Workers;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.RemoteClient;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Checks passwords, and bounds a listener's connections before and after that. Its monitor guards the counts. */
final class Admissions {
    static final int MAX_VISITORS = 256;

    /** No more than one thread can hash within the time that a handshake has. */
    static final int MAX_WAITING_HASHES = 16;

    private final Authenticator host;
    private final int maxConnections;

    /** Apart from each other, so that wrong passwords cannot hold up clients that are known. */
    private final Workers slow =
            new Workers("hasher", Math.max(1, Runtime.getRuntime().availableProcessors() / 4), MAX_WAITING_HASHES);

    private final Workers quick = new Workers("admitter", 1, MAX_VISITORS);

    /** Oldest first. */
    private final Set<Visitor> visitors = new LinkedHashSet<>();

    private int connections;

    Admissions(Authenticator host, int maxConnections) {
        this.host = host;
        this.maxConnections = maxConnections;
    }

    /** Makes room by turning the oldest away. Refusing the newest would let idle sockets keep everyone out. */
    synchronized void arrived(Visitor visitor) {
        visitors.add(visitor);
        if (visitors.size() > MAX_VISITORS) {
            Visitor oldest = visitors.iterator().next();
            visitors.remove(oldest);
            oldest.turnAway(busy());
        }
    }

    synchronized void left(Visitor visitor) {
        visitors.remove(visitor);
    }

    /** Checks a login, unless its visitor has left by the time that its turn comes. */
    CompletableFuture<RemoteClient> admit(Visitor visitor, Login login) {
        Supplier<RemoteClient> check = () -> {
            if (!isWaiting(visitor)) {
                throw busy();
            }
            return host.logIn(login.credentials(), login.client());
        };
        try {
            return CompletableFuture.supplyAsync(check, host.isCached(login.credentials()) ? quick : slow);
        } catch (RejectedExecutionException full) {
            return failedFuture(busy());
        }
    }

    /** Counts a visitor as a connection from now until {@link #disconnected}, or refuses it. */
    synchronized void connected(Visitor visitor) {
        if (connections >= maxConnections) {
            throw ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("The queue manager has its limit of "
                    + maxConnections + " connections. Close some, or raise maxConnections in lanner.properties.");
        }
        connections++;
        visitors.remove(visitor);
    }

    synchronized void disconnected() {
        connections--;
    }

    void close() {
        slow.close();
        quick.close();
    }

    private synchronized boolean isWaiting(Visitor visitor) {
        return visitors.contains(visitor);
    }

    private static MessageQueueException busy() {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because(
                "Too many clients are logging in to the queue manager at once.");
    }
}
