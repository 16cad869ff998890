package io.lanner.net;

import io.lanner.network.KeyFile;
import io.lanner.network.ListenSettings;
import io.lanner.network.LocalSocket;
import io.lanner.network.Network;
import io.lanner.network.RemoteUrl;
import io.lanner.network.SrmpListening;
import io.lanner.network.SrmpUrl;
import io.lanner.spi.Host;
import io.lanner.spi.Manager;
import io.lanner.spi.SrmpPeer;
import io.lanner.spi.SrmpPort;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The network, on Netty. Public for {@code ServiceLoader}. */
public final class NettyNetwork implements Network {
    @Override
    public Manager connect(RemoteUrl url) {
        return new RemoteManager(url);
    }

    @Override
    public Dialer dialer(RemoteUrl url) {
        return new PeerDialer(url, System::currentTimeMillis);
    }

    @Override
    public Network.TcpListener listen(ListenSettings settings, Host host) {
        return new NettyListener(settings, host);
    }

    @Override
    public Listener listen(LocalSocket socket, Host host) throws IOException {
        return new LocalListener(socket, host);
    }

    @Override
    public Network.TcpListener listen(SrmpListening settings, SrmpPort port) {
        return new SrmpListener(settings, port);
    }

    @Override
    public SrmpPeer srmpPeer(SrmpUrl url, @Nullable KeyFile keyStore) {
        return new SrmpClient(url, keyStore);
    }
}
