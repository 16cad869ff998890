package io.lanner.spi.session;

import java.util.UUID;

/** A queue manager as its listener sees it. */
public interface Authenticator {

    /**
     * Checks a password, and lets a remote client in. It blocks while the password is hashed, which is slow unless that one
     * has been accepted before.
     *
     * @param client random, and the same each time that this client reconnects. Its earlier connection is closed first, so
     *     nothing that is still on its way over an old connection takes effect.
     * @throws DeniedException if the user or the password is wrong
     */
    RemoteClient logIn(Credentials credentials, UUID client);

    /** Tells, without blocking, whether {@link #logIn} would be quick. */
    boolean isCached(Credentials credentials);
}
