package io.lanner.engine.session;

import io.lanner.engine.auth.User;
import io.lanner.engine.transaction.AppliedRequests;
import java.util.function.Consumer;

/** Puts a session together. */
public interface SessionOpener {
    EngineSession open(User user, AppliedRequests requests, Consumer<EngineSession> whenClosed);
}
