package io.lanner.net.client;

import io.lanner.config.RemoteUrl;
import io.lanner.net.transport.Failures;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.Manager;
import io.lanner.spi.transfer.Identity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A remote queue manager: a {@link ReconnectingClient} for each user that has sessions open. Its monitor guards the
 * clients.
 */
public final class RemoteManager implements Manager {
    private final RemoteUrl url;
    private final Map<Optional<Credentials>, ReconnectingClient> clients = new HashMap<>();

    /** Until the manager has been reached, a placeholder that only its own sessions share. */
    private volatile UUID managerId = UUID.randomUUID();

    private boolean closed;

    public RemoteManager(RemoteUrl url) {
        this.url = url;
    }

    @Override
    public synchronized RemoteSession connect(@Nullable Credentials credentials) {
        if (closed) {
            throw Failures.closed("connection factory");
        }
        ReconnectingClient client = clients.computeIfAbsent(
                Optional.ofNullable(credentials), user -> new ReconnectingClient(this, url, credentials));
        return client.openSession();
    }

    @Override
    public void close() {
        List<ReconnectingClient> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(clients.values());
            clients.clear();
        }
        open.forEach(ReconnectingClient::close);
    }

    UUID managerId() {
        return managerId;
    }

    void reached(Identity manager) {
        managerId = manager.id();
    }

    /** Removes a client, and says so, unless a session has just been opened on it. */
    synchronized boolean retire(ReconnectingClient client) {
        if (client.hasSessions()) {
            return false;
        }
        clients.values().remove(client);
        return true;
    }
}
