package io.lanner.net;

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

/** A hold on a remote queue manager: a {@link Link} for each user that has ports open. Its monitor guards the links. */
final class RemoteManager implements Manager {
    private final RemoteUrl url;
    private final Map<Optional<Credentials>, Link> links = new HashMap<>();

    /** Until the manager has been reached, a stand-in that only this hold's ports share. */
    private volatile UUID managerId = UUID.randomUUID();

    private boolean closed;

    RemoteManager(RemoteUrl url) {
        this.url = url;
    }

    @Override
    public synchronized RemotePort connect(@Nullable Credentials credentials) {
        if (closed) {
            throw Failures.closed("connection factory");
        }
        Link link = links.computeIfAbsent(Optional.ofNullable(credentials), user -> new Link(this, url, credentials));
        return link.openPort();
    }

    @Override
    public void close() {
        List<Link> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(links.values());
            links.clear();
        }
        open.forEach(Link::close);
    }

    UUID managerId() {
        return managerId;
    }

    void reached(Identity manager) {
        managerId = manager.id();
    }

    /** Lets go of a link, and says so, unless a port has just been opened on it. */
    synchronized boolean retire(Link link) {
        if (link.hasPorts()) {
            return false;
        }
        links.values().remove(link);
        return true;
    }
}
