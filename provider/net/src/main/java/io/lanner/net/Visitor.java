package io.lanner.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.net.transport.EventLoops;
import io.lanner.net.transport.Failures;
import io.lanner.net.transport.Tls;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.transfer.Identity;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.ProtocolException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The listener's side of a handshake. Its channel's event loop owns it. */
public final class Visitor implements Wire.Receiver {
    private static final Logger LOG = System.getLogger(Visitor.class.getName());

    private enum Step {
        HELLO,
        LOGIN,
        ADMISSION
    }

    private final Channel channel;
    private final Wire wire;
    private final Admissions admissions;
    private final Executor browsers;
    private final Future<?> deadline;
    private Step step = Step.HELLO;

    Visitor(Channel channel, Admissions admissions, Executor browsers) {
        this.channel = channel;
        this.wire = new Wire(channel, this);
        this.admissions = admissions;
        this.browsers = browsers;
        this.deadline = channel.eventLoop().schedule(this::timeOut, Frames.HANDSHAKE_TIME.toMillis(), MILLISECONDS);
    }

    void begin(@Nullable Tls tls) {
        channel.pipeline().addLast(new FirstByte(tls), wire);
        admissions.arrived(this);
    }

    /** Any thread may call it. */
    void turnAway(RuntimeException reason) {
        EventLoops.offer(wire.loop(), () -> wire.sayGoodbye(reason));
    }

    @Override
    public void received(byte kind, ByteBuf fields) {
        if (step == Step.HELLO && kind == Frames.HELLO) {
            greet(Hello.CODEC.read(fields));
        } else if (step == Step.LOGIN && kind == Frames.LOGIN) {
            admit(Login.CODEC.readLast(fields));
        } else {
            throw Frames.unexpected(kind);
        }
    }

    @Override
    public void closed(Throwable cause) {
        deadline.cancel(false);
        admissions.left(this);
        // Anyone can cause this as often as they like, so it must not fill a log.
        LOG.log(Level.DEBUG, () -> "Did not admit " + channel.remoteAddress() + ". " + Failures.describe(cause));
    }

    private void timeOut() {
        wire.sayGoodbye(ErrorCode.MQ_ERROR_IO_TIMEOUT.because(
                "The handshake took longer than " + Frames.HANDSHAKE_TIME.toSeconds() + " s."));
    }

    private void greet(Hello theirs) {
        step = Step.LOGIN;
        wire.send(Frames.HELLO, Hello.CODEC, Hello.OURS);
        if (!theirs.agreesWith(Hello.OURS)) {
            wire.close(new ProtocolException("It speaks " + theirs + " of the protocol"));
        }
    }

    private void admit(Login login) {
        step = Step.ADMISSION;
        var unused = admissions
                .admit(this, login)
                .thenCompose(guest -> guest.appliedRequests().whenComplete((receipts, failure) -> {
                    if (failure != null || !EventLoops.offer(wire.loop(), () -> welcome(guest, receipts, login))) {
                        guest.close();
                    }
                }))
                .exceptionally(failure -> {
                    turnAway(Failures.forClient(failure));
                    return List.of();
                });
    }

    private void welcome(RemoteClient guest, List<Long> receipts, Login login) {
        if (wire.isClosed() || !takePlace()) {
            guest.close();
            return;
        }
        deadline.cancel(false);
        Identity manager = guest.manager();
        String client = login.credentials().user() + " at " + channel.remoteAddress();
        Service service = new Service(wire, guest, client, browsers, admissions::disconnected);
        wire.handTo(service, Frames.maxCallBytes(manager));
        wire.startHeartbeat(login.heartbeatMs());
        wire.send(Frames.WELCOME, Welcome.CODEC, new Welcome(manager, receipts, System.nanoTime()));
        service.begin();
    }

    private boolean takePlace() {
        try {
            admissions.connected(this);
            return true;
        } catch (MessageQueueException full) {
            wire.sayGoodbye(full);
            return false;
        }
    }

    /** Sees whether the client speaks TLS, so that one which does not can be told that it must. */
    private final class FirstByte extends ChannelInboundHandlerAdapter {
        private final @Nullable Tls tls;

        FirstByte(@Nullable Tls tls) {
            this.tls = tls;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            boolean speaksTls = bytes.getByte(bytes.readerIndex()) == Tls.FIRST_BYTE;
            if (speaksTls != (tls != null)) {
                String remedy = speaksTls ? "does not use TLS. Write lanner://" : "uses TLS. Write lanners://";
                wire.sayGoodbye(
                        ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("The queue manager " + remedy + " in the URL."));
            } else if (tls != null) {
                context.pipeline().addAfter(context.name(), "tls", tls.accept());
            }
            context.fireChannelRead(bytes);
            context.pipeline().remove(this);
        }
    }
}
