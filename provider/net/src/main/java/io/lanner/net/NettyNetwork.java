package io.lanner.net;

import io.lanner.network.ListenSettings;
import io.lanner.network.Network;
import io.lanner.network.RemoteUrl;
import io.lanner.spi.Host;
import io.lanner.spi.Manager;

/** The network, on Netty. Public for {@code ServiceLoader}. */
public final class NettyNetwork implements Network {
    @Override
    public Manager connect(RemoteUrl url) {
        return new RemoteManager(url);
    }

    @Override
    public Dialer dialer(RemoteUrl url) {
        return new PeerDialer(url);
    }

    @Override
    public Listener listen(ListenSettings settings, Host host) {
        return new TcpListener(settings, host);
    }
}
