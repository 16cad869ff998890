package io.lanner.engine.auth;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Lets a listener have passwords checked before it logs their clients in. */
public record CheckingAuthenticator(Authenticator clients, Users users) implements Authenticator {
    @Override
    public CompletableFuture<Void> check(Credentials credentials, String address) {
        return isCached(credentials) ? completedFuture(null) : users.check(credentials, address);
    }

    @Override
    public RemoteClient logIn(Credentials credentials, UUID client) {
        return clients.logIn(credentials, client);
    }

    @Override
    public boolean isCached(Credentials credentials) {
        return clients.isCached(credentials);
    }
}
