package io.lanner.net.wire;

import io.lanner.spi.session.RemoteClient.PipelinedSession;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/**
 * One of a session's methods as both ends of a connection know it. There is a shape for each number of arguments. A
 * client makes a {@link Call} of it with {@code with}, and the listener {@link #read}s that back.
 */
public sealed interface Operation<R> {
    /** What a client does when a call's answer is lost, and how the listener runs the call. */
    enum Mode {
        /** A second call might not have the same effect or answer. */
        ONCE,
        /** It does no harm to make it again on a new connection. */
        REPEATABLE,
        /** It is repeatable, and looks through queues in its caller's thread, which must not be an event loop. */
        BLOCKING,
        /** It is repeatable, and may wait for a call that comes after it. */
        WAITING
    }

    int code();

    Mode mode();

    Codec<R> answer();

    /** Reads the arguments of a caller whose clock is this far behind, and returns the call ready to be made. */
    Invocation<R> read(ByteBuf in, long skewMs);

    interface Invocation<R> {
        CompletableFuture<R> on(PipelinedSession session);
    }

    interface Method1<T, A, R> {
        CompletableFuture<R> on(T target, A a);
    }

    interface Method2<T, A, B, R> {
        CompletableFuture<R> on(T target, A a, B b);
    }

    interface Method3<T, A, B, C, R> {
        CompletableFuture<R> on(T target, A a, B b, C c);
    }

    interface Method4<T, A, B, C, D, R> {
        CompletableFuture<R> on(T target, A a, B b, C c, D d);
    }

    record Of0<R>(int code, Mode mode, Codec<R> answer, Invocation<R> method) implements Operation<R> {
        public Call<R> with() {
            return new Call<>(this, out -> {});
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            Frames.checkEnd(in);
            return method;
        }
    }

    record Of1<A, R>(int code, Mode mode, Codec<A> first, Codec<R> answer, Method1<PipelinedSession, A, R> method)
            implements Operation<R> {
        public Call<R> with(A a) {
            return new Call<>(this, out -> first.write(out, a));
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            A a = first.read(in, skewMs);
            Frames.checkEnd(in);
            return session -> method.on(session, a);
        }
    }

    record Of2<A, B, R>(
            int code,
            Mode mode,
            Codec<A> first,
            Codec<B> second,
            Codec<R> answer,
            Method2<PipelinedSession, A, B, R> method)
            implements Operation<R> {
        public Call<R> with(A a, B b) {
            return new Call<>(this, out -> {
                first.write(out, a);
                second.write(out, b);
            });
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            A a = first.read(in, skewMs);
            B b = second.read(in, skewMs);
            Frames.checkEnd(in);
            return session -> method.on(session, a, b);
        }
    }

    record Of3<A, B, C, R>(
            int code,
            Mode mode,
            Codec<A> first,
            Codec<B> second,
            Codec<C> third,
            Codec<R> answer,
            Method3<PipelinedSession, A, B, C, R> method)
            implements Operation<R> {
        public Call<R> with(A a, B b, C c) {
            return new Call<>(this, out -> {
                first.write(out, a);
                second.write(out, b);
                third.write(out, c);
            });
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            A a = first.read(in, skewMs);
            B b = second.read(in, skewMs);
            C c = third.read(in, skewMs);
            Frames.checkEnd(in);
            return session -> method.on(session, a, b, c);
        }
    }

    record Of4<A, B, C, D, R>(
            int code,
            Mode mode,
            Codec<A> first,
            Codec<B> second,
            Codec<C> third,
            Codec<D> fourth,
            Codec<R> answer,
            Method4<PipelinedSession, A, B, C, D, R> method)
            implements Operation<R> {
        public Call<R> with(A a, B b, C c, D d) {
            return new Call<>(this, out -> {
                first.write(out, a);
                second.write(out, b);
                third.write(out, c);
                fourth.write(out, d);
            });
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            A a = first.read(in, skewMs);
            B b = second.read(in, skewMs);
            C c = third.read(in, skewMs);
            D d = fourth.read(in, skewMs);
            Frames.checkEnd(in);
            return session -> method.on(session, a, b, c, d);
        }
    }
}
