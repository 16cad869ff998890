package io.lanner.engine.runtime;

import io.lanner.spi.transfer.Identity;
import java.util.UUID;

/** Who this queue manager is. Its id is a new one until the log says otherwise. Thread-safe. */
public final class LocalIdentity {
    private volatile Identity identity;

    public LocalIdentity(Identity fresh) {
        this.identity = fresh;
    }

    public Identity get() {
        return identity;
    }

    public UUID id() {
        return identity.id();
    }

    public String name() {
        return identity.name();
    }

    public void restore(UUID id) {
        Identity fresh = identity;
        identity = new Identity(fresh.name(), id, fresh.incarnation(), fresh.maxMessageBytes());
    }
}
