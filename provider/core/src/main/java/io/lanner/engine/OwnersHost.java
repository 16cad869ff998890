package io.lanner.engine;

import io.lanner.spi.Credentials;
import io.lanner.spi.Guest;
import io.lanner.spi.Host;
import java.util.UUID;

/** A queue manager as its data directory's socket shows it. Whoever can reach that could read the store too. */
record OwnersHost(Guests guests) implements Host {

    @Override
    public Guest admit(Credentials credentials, UUID client) {
        return credentials.equals(Credentials.OWNER) ? guests.admitOwner(client) : guests.admit(credentials, client);
    }

    @Override
    public boolean remembers(Credentials credentials) {
        return credentials.equals(Credentials.OWNER) || guests.remembers(credentials);
    }
}
