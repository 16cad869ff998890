package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import io.lanner.support.Clock;
import io.lanner.support.Threads;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** The remote clients: each one's present connection, and the receipts that outlast it. */
final class Guests implements Authenticator {
    private final Engine engine;
    private final Map<UUID, Receipts> receipts = new HashMap<>();
    private final Map<UUID, Visit> present = new HashMap<>();
    private final Map<UUID, Clock.Alarm> expiries = new HashMap<>();

    Guests(Engine engine) {
        this.engine = engine;
    }

    @Override
    public boolean isCached(Credentials credentials) {
        return engine.users.remembers(credentials);
    }

    @Override
    public RemoteClient logIn(Credentials credentials, UUID client) {
        return engine.users.admit(credentials, user -> begin(user, client));
    }

    RemoteClient admitOwner(UUID client) {
        return Threads.await(engine.guard.serve(() -> completedFuture(begin(engine.users.owner, client))));
    }

    void restore(UUID client, long ticket, long recordId) {
        receiptsOf(client).restore(ticket, recordId);
        expireLater(client);
    }

    void left(UUID client) {
        present.remove(client);
        if (receiptsOf(client).isEmpty()) {
            receipts.remove(client);
        } else {
            expireLater(client);
        }
    }

    private Visit begin(User user, UUID client) {
        Visit earlier = present.get(client);
        if (earlier != null) {
            earlier.end(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because("The client has connected again."));
        }
        Clock.Alarm expiry = expiries.remove(client);
        if (expiry != null) {
            expiry.cancel();
        }
        Visit visit = new Visit(engine, user, client, receiptsOf(client));
        present.put(client, visit);
        return visit;
    }

    private Receipts receiptsOf(UUID client) {
        return receipts.computeIfAbsent(client, id -> new Receipts(engine, id));
    }

    private void expireLater(UUID client) {
        expiries.computeIfAbsent(
                client,
                id -> engine.guard.after(RemoteClient.APPLIED_REQUEST_LIFE.toMillis(), () -> {
                    if (expiries.remove(client) != null) {
                        receiptsOf(client).settle(Long.MAX_VALUE);
                        receipts.remove(client);
                    }
                }));
    }
}
