package io.lanner.engine.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.engine.auth.User;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.LocalIdentity;
import io.lanner.engine.transaction.AppliedRequests;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.transfer.Identity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection of a remote client, and the sessions that it has open. */
final class ClientConnection implements RemoteClient, User.Login {
    private final EngineLock lock;
    private final LocalIdentity identity;
    private final SessionRegistry registry;
    private final SessionOpener opener;
    private final User user;
    private final AppliedRequests requests;
    private final Runnable whenEnded;
    private final Set<EngineSession> sessions = new HashSet<>();
    private volatile @Nullable MessageQueueException ended;

    ClientConnection(
            EngineLock lock,
            LocalIdentity identity,
            SessionRegistry registry,
            SessionOpener opener,
            User user,
            AppliedRequests requests,
            Runnable whenEnded) {
        this.lock = lock;
        this.identity = identity;
        this.registry = registry;
        this.opener = opener;
        this.user = user;
        this.requests = requests;
        this.whenEnded = whenEnded;
    }

    @Override
    public Identity manager() {
        return identity.get();
    }

    @Override
    public PipelinedSession connect(long id, String description) {
        EngineSession session = opener.open(user, requests, sessions::remove);
        lock.run(() -> {
            if (ended != null) {
                session.end(ended);
            } else {
                sessions.add(session);
            }
        });
        return session;
    }

    @Override
    public CompletableFuture<List<Long>> appliedRequests() {
        return lock.serve(requests::list);
    }

    @Override
    public void settle(long belowRequestId) {
        lock.run(() -> requests.settle(belowRequestId));
    }

    @Override
    public CompletableFuture<Void> watch() {
        return lock.serve(() -> ended != null ? failedFuture(ended) : registry.watch(this));
    }

    @Override
    public boolean isEnded() {
        return ended != null || registry.hasFailed();
    }

    @Override
    public void close() {
        lock.run(() -> end(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because("The connection has ended.")));
    }

    @Override
    public void end(MessageQueueException why) {
        if (ended != null) {
            return;
        }
        ended = why;
        // Every wait ends first, so that what one session gives back does not go to another that is about to close.
        sessions.forEach(EngineSession::stopAllWaiting);
        List.copyOf(sessions).forEach(session -> session.end(why));
        user.loggedOut(this);
        registry.fail(this, why);
        whenEnded.run();
    }
}
