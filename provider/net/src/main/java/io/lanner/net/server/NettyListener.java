package io.lanner.net.server;

import io.lanner.config.KeyFile;
import io.lanner.config.ListenSettings;
import io.lanner.net.transport.Binding;
import io.lanner.net.transport.Tls;
import io.lanner.protocol.ProtocolContext;
import io.lanner.spi.session.Authenticator;
import io.lanner.support.Causes;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Accepts connections on a TCP port. */
public final class NettyListener implements ProtocolContext.TcpListener {
    private static final String SETTING = "listen";

    /** The engine has one lock, so more loops than this would only wait for each other. */
    private static final int MAX_LOOPS = 4;

    private final @Nullable Tls tls;
    private final Acceptor acceptor;
    private final InetSocketAddress address;

    public NettyListener(ListenSettings settings, Authenticator authenticator) {
        InetSocketAddress wanted = settings.resolve(SETTING);
        KeyFile keyStore = settings.keyStore();
        this.tls = keyStore == null ? null : Tls.forListener(keyStore, null);
        this.acceptor = new Acceptor(
                authenticator,
                settings.maxConnections(),
                Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors()));
        try {
            this.address = Binding.bind(acceptor.loops(), wanted, channel -> acceptor.accept(channel, tls));
        } catch (CompletionException e) {
            acceptor.close();
            throw settings.cannotListen(SETTING, Causes.of(e));
        }
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        acceptor.close();
    }
}
