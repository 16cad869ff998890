package io.lanner.net;

import io.lanner.network.KeyFile;
import io.lanner.network.ListenSettings;
import io.lanner.network.Network;
import io.lanner.spi.Host;
import io.lanner.support.Causes;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Accepts connections on a TCP port. */
final class NettyListener implements Network.TcpListener {
    private static final String SETTING = "listen";

    /** The engine has one lock, so more loops than this would only wait for each other. */
    private static final int MAX_LOOPS = 4;

    private final @Nullable Tls tls;
    private final Reception reception;
    private final InetSocketAddress address;

    NettyListener(ListenSettings settings, Host host) {
        InetSocketAddress wanted = settings.resolve(SETTING);
        KeyFile keyStore = settings.keyStore();
        this.tls = keyStore == null ? null : Tls.forListener(keyStore);
        this.reception = new Reception(
                host,
                settings.maxConnections(),
                Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors()));
        try {
            this.address =
                    Loops.begin(reception.loops.next(), () -> bind(wanted)).join();
        } catch (CompletionException e) {
            reception.close();
            throw settings.cannotListen(SETTING, Causes.of(e));
        }
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        reception.close();
    }

    private CompletableFuture<InetSocketAddress> bind(InetSocketAddress wanted) {
        CompletableFuture<InetSocketAddress> bound = new CompletableFuture<>();
        ChannelFuture binding = new ServerBootstrap()
                .group(reception.loops.group())
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        reception.receive(channel, tls);
                    }
                })
                .bind(wanted);
        var unused = binding.addListener(done -> {
            if (done.isSuccess()) {
                bound.complete((InetSocketAddress) binding.channel().localAddress());
            } else {
                bound.completeExceptionally(done.cause());
            }
        });
        return bound;
    }
}
