package io.lanner.net;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.network.KeyFile;
import io.lanner.network.ListenSettings;
import io.lanner.network.Network;
import io.lanner.spi.Host;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Accepts connections. Each begins as a {@link Visitor}, and once admitted is served by a {@link Service}. */
final class TcpListener implements Network.Listener {
    /** The engine has one lock, so more loops than this would only wait for each other. */
    private static final int MAX_LOOPS = 4;

    private static final int BROWSERS = 4;
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(512 << 10, 1 << 20);

    private final @Nullable Tls tls;
    private final Admissions admissions;
    private final Workers browsers;
    private final Loops loops;
    private final InetSocketAddress address;

    TcpListener(ListenSettings settings, Host host) {
        InetSocketAddress wanted = resolve(settings);
        KeyFile keyStore = settings.keyStore();
        this.tls = keyStore == null ? null : Tls.forListener(keyStore);
        this.admissions = new Admissions(host, settings.maxConnections());
        // Each connection's flow control bounds the queue.
        this.browsers = new Workers("browser", BROWSERS, Integer.MAX_VALUE);
        this.loops =
                new Loops("listener", Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors()));
        try {
            this.address = Loops.begin(loops.next(), () -> bind(wanted)).join();
        } catch (CompletionException e) {
            loops.close();
            throw cannotListen(settings, Failures.unwrap(e));
        }
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        loops.close();
        admissions.close();
        browsers.close();
    }

    private static InetSocketAddress resolve(ListenSettings settings) {
        InetAddress host;
        try {
            host = InetAddress.getByName(settings.address().host());
        } catch (UnknownHostException e) {
            throw cannotListen(settings, e);
        }
        if (!host.isLoopbackAddress() && settings.keyStore() == null && settings.tlsRequired()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("listen=" + settings.address()
                    + " can be reached from other machines, so it needs TLS. Set tls.keyStore and tls.keyStorePassword,"
                    + " or tls.required=false to let passwords and messages cross the network in the clear.");
        }
        return new InetSocketAddress(host, settings.address().port());
    }

    private static MessageQueueException cannotListen(ListenSettings settings, Throwable cause) {
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                "Cannot listen on " + settings.address() + ": " + Failures.describe(cause)
                        + " Check the setting listen.",
                cause);
    }

    private CompletableFuture<InetSocketAddress> bind(InetSocketAddress wanted) {
        CompletableFuture<InetSocketAddress> bound = new CompletableFuture<>();
        ChannelFuture binding = new ServerBootstrap()
                .group(loops.group())
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        new Visitor(channel, admissions, browsers).begin(tls);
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
