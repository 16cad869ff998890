package io.lanner.srmp;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_ENTITY_TOO_LARGE;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.FormatName;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.net.transport.Route;
import io.lanner.spi.transfer.HttpSite;
import io.lanner.srmp.format.Post;
import io.lanner.srmp.format.PostContent;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/** One HTTP connection to a machine that speaks SRMP, with one post at a time. Its event loop owns it. */
final class SrmpConnection extends SimpleChannelInboundHandler<FullHttpResponse> {
    private static final int MAX_ANSWER_BYTES = 256 << 10;
    private static final int MAX_REASON_LENGTH = 300;

    /** Less than servers and firewalls keep an idle connection for. */
    private static final int IDLE_SECONDS = 60;

    /** A post gets time for its bytes at this rate, besides the URL's timeout. */
    private static final int SLOWEST_BYTES_PER_MS = 32;

    private final Channel channel;
    private final Duration timeout;
    private CompletableFuture<Post.Answer> answer = completedFuture(Post.Answer.TAKEN);

    private SrmpConnection(Channel channel, Duration timeout) {
        this.channel = channel;
        this.timeout = timeout;
    }

    static CompletableFuture<SrmpConnection> open(EventLoop loop, SrmpUrl url, Route route, InetAddress address) {
        Channel channel = route.newChannel(url.endpoint());
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        SrmpConnection connection = new SrmpConnection(channel, url.timeout());
        channel.pipeline()
                .addLast(
                        new IdleStateHandler(0, 0, IDLE_SECONDS),
                        new HttpClientCodec(),
                        new HttpObjectAggregator(MAX_ANSWER_BYTES),
                        connection);
        var unused = loop.register(channel);
        return EventLoops.outcome(channel.connect(
                        new InetSocketAddress(address, url.endpoint().port())))
                .thenCompose(tcp -> tls == null ? completedFuture(null) : EventLoops.outcome(tls.handshakeFuture()))
                .thenApply(ready -> connection)
                .whenComplete((opened, failure) -> {
                    if (failure != null) {
                        connection.fail(failure);
                    }
                });
    }

    boolean isOpen() {
        return channel.isActive();
    }

    CompletableFuture<Post.Answer> post(Post post) {
        FormatName to = post.to();
        PostContent content = PostContent.of(post);
        String path = to.url().substring(HttpSite.of(to).toString().length());
        FullHttpRequest request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.POST, path, Unpooled.wrappedBuffer(content.bytes()));
        request.headers()
                .set("Host", to.location())
                .set("Content-Type", content.type())
                .set("Content-Length", content.bytes().length)
                .set("SOAPAction", "\"MSMQMessage\"")
                .set("Proxy-Accept", "NonInteractiveClient");
        PostDates.stamp(request, post);
        answer = new CompletableFuture<>();
        long allowedMs = timeout.toMillis() + content.bytes().length / SLOWEST_BYTES_PER_MS;
        Future<?> deadline = channel.eventLoop()
                .schedule(
                        () -> fail(new TimeoutException("No answer came in " + allowedMs + " ms")),
                        allowedMs,
                        MILLISECONDS);
        CompletableFuture<Post.Answer> result = answer.whenComplete((said, failure) -> deadline.cancel(false));
        var unused = channel.writeAndFlush(request, channel.voidPromise());
        return result;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpResponse response) {
        if (response.decoderResult().isFailure() || answer.isDone()) {
            fail(new IOException("It does not speak HTTP"));
        } else if (response.status().codeClass() != HttpStatusClass.INFORMATIONAL) {
            if (!HttpUtil.isKeepAlive(response)) {
                var unused = channel.close();
            }
            answer.complete(answerOf(response));
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && answer.isDone()) {
            var unused = channel.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(new IOException("It closed the connection"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(cause);
    }

    /** Any other status is the web server's, and passes once someone has set that up. */
    private static Post.Answer answerOf(FullHttpResponse response) {
        Post.Verdict verdict = switch (response.status().code()) {
            case HTTP_OK -> Post.Verdict.TAKEN;
            case HTTP_BAD_REQUEST -> Post.Verdict.REFUSED;
            case HTTP_ENTITY_TOO_LARGE -> Post.Verdict.TOO_LARGE;
            default -> Post.Verdict.PUT_OFF;
        };
        boolean isText =
                response.headers().get(HttpHeaderNames.CONTENT_TYPE, "").startsWith("text/plain");
        String reason = "It answered " + response.status() + ". "
                + (isText ? response.content().toString(UTF_8) : "");
        return new Post.Answer(verdict, Failures.oneLine(reason, MAX_REASON_LENGTH));
    }

    private void fail(Throwable cause) {
        var unused = channel.close();
        answer.completeExceptionally(cause);
    }
}
