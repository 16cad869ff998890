package io.lanner.protocol;

import io.lanner.api.ErrorCode;
import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.config.LocalSocket;
import io.lanner.config.RemoteUrl;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Manager;
import io.lanner.spi.transfer.PeerSession;
import io.lanner.spi.transfer.SrmpPeer;
import io.lanner.spi.transfer.SrmpPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Connects and listens. Whatever it returns keeps its threads until it is closed. */
public interface Network {
    /** Makes single connections to a peer. */
    interface Dialer extends AutoCloseable {
        /**
         * Makes one attempt, without blocking. The session does not reconnect: when its connection is lost, its calls and its
         * {@link PeerSession#watch} fail. Closing it closes the connection.
         */
        CompletableFuture<PeerSession> dial();

        @Override
        void close();
    }

    /** Accepts connections until it is closed. */
    interface Listener extends AutoCloseable {
        @Override
        void close();
    }

    /** One that has a TCP port. */
    interface TcpListener extends Listener {
        InetSocketAddress address();
    }

    static Optional<Network> find() {
        return ServiceLoader.load(Network.class, Network.class.getClassLoader()).findFirst();
    }

    static Network load() {
        return find().orElseThrow(() -> ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.because(
                "Remote URLs, listen and peers need io.lanner:lanner-net on the class path."));
    }

    /** Returns a hold on a remote manager, whose ports reconnect by themselves. */
    Manager connect(RemoteUrl url);

    /** Returns a dialer that gives the URL's credentials. */
    Dialer dialer(RemoteUrl url);

    /** Binds an address, or refuses with the cause. */
    TcpListener listen(ListenSettings settings, Authenticator host);

    /** Binds an address for MSMQ's HTTP transport, or refuses with the cause. */
    TcpListener listen(SrmpListening settings, SrmpPort port);

    /** Returns the way to a machine that speaks it. It takes the certificate to show if it is asked for one. */
    SrmpPeer srmpPeer(SrmpUrl url, @Nullable KeyFile keyStore);

    Listener listen(LocalSocket socket, Authenticator host) throws IOException;
}
