package io.lanner.net;

import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.config.LocalSocket;
import io.lanner.config.RemoteUrl;
import io.lanner.net.client.RemoteManager;
import io.lanner.net.dial.PeerDialer;
import io.lanner.net.server.LocalListener;
import io.lanner.net.server.NettyListener;
import io.lanner.protocol.Network;
import io.lanner.protocol.SrmpListening;
import io.lanner.protocol.SrmpUrl;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.Manager;
import io.lanner.spi.transfer.SrmpPeer;
import io.lanner.spi.transfer.SrmpPort;
import io.lanner.srmp.SrmpClient;
import io.lanner.srmp.SrmpListener;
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
    public Network.TcpListener listen(ListenSettings settings, Authenticator host) {
        return new NettyListener(settings, host);
    }

    @Override
    public Listener listen(LocalSocket socket, Authenticator host) throws IOException {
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
