package io.lanner.net.transport;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Binds TCP ports. */
public final class Binding {
    private Binding() {}

    /**
     * Returns the address that it has bound, or fails with a {@code CompletionException}. Channels are taken on their
     * loops.
     */
    public static InetSocketAddress bind(EventLoops loops, InetSocketAddress wanted, Consumer<Channel> handler) {
        return EventLoops.begin(loops.next(), () -> onLoop(loops, wanted, handler))
                .join();
    }

    private static CompletableFuture<InetSocketAddress> onLoop(
            EventLoops loops, InetSocketAddress wanted, Consumer<Channel> handler) {
        CompletableFuture<InetSocketAddress> bound = new CompletableFuture<>();
        ChannelFuture binding = new ServerBootstrap()
                .group(loops.group())
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        handler.accept(channel);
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
