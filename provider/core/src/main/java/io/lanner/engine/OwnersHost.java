package io.lanner.engine;

import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import java.util.UUID;

/** A queue manager as its data directory's socket shows it. Whoever can reach that could read the store too. */
record OwnersHost(Guests guests) implements Authenticator {

    @Override
    public RemoteClient logIn(Credentials credentials, UUID client) {
        return credentials.equals(Credentials.OWNER) ? guests.admitOwner(client) : guests.logIn(credentials, client);
    }

    @Override
    public boolean isCached(Credentials credentials) {
        return credentials.equals(Credentials.OWNER) || guests.isCached(credentials);
    }
}
