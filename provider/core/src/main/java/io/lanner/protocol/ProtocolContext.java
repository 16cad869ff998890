package io.lanner.protocol;

import io.lanner.config.ListenSettings;
import io.lanner.config.LocalSocket;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.transfer.Inbound;
import java.net.InetSocketAddress;
import java.util.Optional;

/** What a protocol's listeners get of a queue manager. They outlast it in a cluster's member, which has one only while it leads. */
public interface ProtocolContext {
    /** Accepts connections until it is closed. */
    interface Listener extends AutoCloseable {
        @Override
        void close();
    }

    /** One that has a TCP port. */
    interface TcpListener extends Listener {
        InetSocketAddress address();
    }

    /** Returns where Lanner's own clients connect, as the setting {@code listen} says. */
    Optional<ListenSettings> clientAddress();

    /** Returns where the data directory's owner connects, if there is a data directory. */
    Optional<LocalSocket> ownersSocket();

    /** Returns what logs clients in to whichever manager is running. It takes whether one that names no user has every right. */
    Authenticator authenticator(boolean admitsOwner);

    /** Returns the way in to the manager that is running now, or throws an {@link UnreachableException} if there is none. */
    Inbound inbound(Inbound.Access access);

    /** Has a listener closed with the manager. */
    void add(Listener listener);

    /** Does the same, and logs its address after some words, such as "on". */
    void add(TcpListener listener, ListenSettings settings, String how);
}
