package io.lanner.engine.session;

import io.lanner.engine.auth.User;
import io.lanner.engine.runtime.EngineLock;
import io.lanner.engine.runtime.Futures;
import io.lanner.support.Clock;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one remote client's sessions had when their connection was lost, until they are continued or their time is up. */
final class SuspendedSessions {
    private record Suspended(User user, SessionResources resources, Clock.Alarm expiry) {}

    private final EngineLock lock;
    private final Runnable whenExpired;
    private final Map<Long, Suspended> sessions = new HashMap<>();

    SuspendedSessions(EngineLock lock, Runnable whenExpired) {
        this.lock = lock;
        this.whenExpired = whenExpired;
    }

    boolean isEmpty() {
        return sessions.isEmpty();
    }

    void add(long id, User user, SessionResources resources) {
        long keepMs = resources.suspend();
        if (keepMs == 0) {
            Futures.forget(resources.close());
        } else {
            sessions.put(id, new Suspended(user, resources, lock.scheduleLocked(keepMs, () -> expire(id, resources))));
        }
    }

    /** Returns what a session had, unless that was with other rights than the user has now. */
    @Nullable
    SessionResources take(long id, User user) {
        Suspended session = sessions.remove(id);
        if (session == null) {
            return null;
        }
        session.expiry().cancel();
        if (!session.user().equals(user)) {
            Futures.forget(session.resources().close());
            return null;
        }
        return session.resources();
    }

    void closeAll() {
        for (Suspended session : sessions.values()) {
            session.expiry().cancel();
            Futures.forget(session.resources().close());
        }
        sessions.clear();
    }

    private void expire(long id, SessionResources resources) {
        // The alarm may have been waiting for the lock when it was cancelled.
        Suspended session = sessions.get(id);
        if (session != null && session.resources().equals(resources)) {
            sessions.remove(id);
            Futures.forget(resources.close());
            whenExpired.run();
        }
    }
}
