package io.lanner.protocol;

import io.lanner.config.RemoteUrl;
import io.lanner.config.SettingsRegistry;
import io.lanner.spi.session.Manager;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.spi.transfer.PeerDefinition;
import java.util.List;
import java.util.Optional;

/**
 * A wire protocol, found by {@link ServiceLoader}. Each queue manager has an instance of its own, which keeps the settings that it has
 * declared. A client protocol serves sessions. A transfer protocol has a {@link PeerTransport} for the way out, and for the way in
 * an {@link Inbound} or a peer's session.
 */
public interface Protocol {
    /** Returns what errors call it. */
    String name();

    default void declare(SettingsRegistry settings) {}

    /** Binds what its settings ask for, or refuses with the cause. */
    void listen(ProtocolContext context);

    /** Returns how the URLs of its peers begin. */
    default List<String> peerSchemes() {
        return List.of();
    }

    /** Tells whether its peers pass messages on to other machines, and can keep the directory. */
    default boolean peersRelay() {
        return false;
    }

    /** Reads the URL of a peer, which has one of its schemes. */
    default PeerDefinition peer(String name, String url) {
        throw new UnsupportedOperationException(name() + " has no peers");
    }

    /** Returns the beginning of the URLs that it gives this manager's queues, if it does. */
    default Optional<HttpSite> site() {
        return Optional.empty();
    }

    /** Returns a hold on a remote queue manager, if Lanner's own clients reach that by this protocol. */
    default Optional<Manager> connect(RemoteUrl url) {
        return Optional.empty();
    }
}
