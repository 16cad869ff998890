package io.lanner.network;

import io.lanner.api.ErrorCode;
import io.lanner.spi.Host;
import io.lanner.spi.Manager;
import io.lanner.spi.Port;
import io.lanner.spi.SrmpPeer;
import io.lanner.spi.SrmpPort;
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
         * Makes one attempt, without blocking. The port does not reconnect: when its connection is lost, its calls and its
         * {@link Port#watch} fail. Closing it closes the connection.
         */
        CompletableFuture<Port> dial();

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
    TcpListener listen(ListenSettings settings, Host host);

    /** Binds an address for MSMQ's HTTP transport, or refuses with the cause. */
    TcpListener listen(SrmpListening settings, SrmpPort port);

    /** Returns the way to a machine that speaks it. It takes the certificate to show if it is asked for one. */
    SrmpPeer srmpPeer(SrmpUrl url, @Nullable KeyFile keyStore);

    Listener listen(LocalSocket socket, Host host) throws IOException;
}
