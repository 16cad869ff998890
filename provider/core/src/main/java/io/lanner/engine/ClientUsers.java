package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Grant;
import io.lanner.api.UserInfo;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.admin.UserAdmin;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The users, as a {@link Client} that administers them sees them. */
final class ClientUsers implements UserAdmin {
    private final Client client;
    private final Users users;

    ClientUsers(Client client, Users users) {
        this.client = client;
        this.users = users;
    }

    @Override
    public CompletableFuture<Void> add(String name, PasswordHash password, List<Grant> grants) {
        return administer(() -> users.add(name, password, grants));
    }

    @Override
    public CompletableFuture<Void> setPassword(String name, PasswordHash password) {
        return administer(() -> users.setPassword(name, password));
    }

    @Override
    public CompletableFuture<Void> setGrants(String name, List<Grant> grants) {
        return administer(() -> users.setGrants(name, grants));
    }

    @Override
    public CompletableFuture<Void> remove(String name) {
        return administer(() -> users.remove(name));
    }

    @Override
    public CompletableFuture<List<UserInfo>> list() {
        return administer(() -> completedFuture(users.list()));
    }

    private <T> CompletableFuture<T> administer(Supplier<CompletableFuture<T>> call) {
        return client.serve(() -> {
            client.rights.checkAdministrator();
            return call.get();
        });
    }
}
