package io.lanner.net.transport;

import io.lanner.config.Endpoint;
import io.lanner.support.Threads;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to connect to an endpoint.
 *
 * @param tls null for none
 */
public record Route(List<InetAddress> addresses, @Nullable Tls tls) {
    private static final int CONNECT_TIMEOUT_MS = 5000;

    /** A name can take long to resolve and a trust store is a file, so they get a thread of their own. */
    public static CompletableFuture<Route> find(Endpoint endpoint, Supplier<@Nullable Tls> tls) {
        Supplier<Route> resolve = () -> {
            try {
                return new Route(List.of(InetAddress.getAllByName(endpoint.host())), tls.get());
            } catch (UnknownHostException e) {
                throw new CompletionException(e);
            }
        };
        return CompletableFuture.supplyAsync(
                resolve, task -> Threads.daemon("resolver", task).start());
    }

    /** Makes a channel that is not yet registered or connected. */
    public Channel newChannel(Endpoint endpoint) {
        Channel channel = new NioSocketChannel();
        channel.config().setConnectTimeoutMillis(CONNECT_TIMEOUT_MS).setOption(ChannelOption.TCP_NODELAY, true);
        if (tls != null) {
            channel.pipeline().addLast(tls.connect(endpoint));
        }
        return channel;
    }
}
