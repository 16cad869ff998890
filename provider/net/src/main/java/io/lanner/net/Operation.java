package io.lanner.net;

import io.lanner.spi.session.RemoteClient.PipelinedSession;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/**
 * One of the port's methods as both ends of a connection know it. There is a shape for each number of arguments. A
 * client makes a {@link Call} of it with {@code with}, and the listener {@link #read}s that back.
 */
sealed interface Operation<R> {
    int code();

    Codec<R> answer();

    /** Reads the arguments of a caller whose clock is this far behind, and returns the call ready to be made. */
    Invocation<R> read(ByteBuf in, long skewMs);

    interface Invocation<R> {
        CompletableFuture<R> on(PipelinedSession port);
    }

    interface Method1<A, R> {
        CompletableFuture<R> on(PipelinedSession port, A a);
    }

    interface Method2<A, B, R> {
        CompletableFuture<R> on(PipelinedSession port, A a, B b);
    }

    interface Method3<A, B, C, R> {
        CompletableFuture<R> on(PipelinedSession port, A a, B b, C c);
    }

    interface Method4<A, B, C, D, R> {
        CompletableFuture<R> on(PipelinedSession port, A a, B b, C c, D d);
    }

    record Of0<R>(int code, Codec<R> answer, Invocation<R> method) implements Operation<R> {
        Call<R> with() {
            return new Call<>(this, out -> {});
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            Frames.checkEnd(in);
            return method;
        }
    }

    record Of1<A, R>(int code, Codec<A> first, Codec<R> answer, Method1<A, R> method) implements Operation<R> {
        Call<R> with(A a) {
            return new Call<>(this, out -> first.write(out, a));
        }

        @Override
        public Invocation<R> read(ByteBuf in, long skewMs) {
            A a = first.read(in, skewMs);
            Frames.checkEnd(in);
            return port -> method.on(port, a);
        }
    }

    record Of2<A, B, R>(int code, Codec<A> first, Codec<B> second, Codec<R> answer, Method2<A, B, R> method)
            implements Operation<R> {
        Call<R> with(A a, B b) {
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
            return port -> method.on(port, a, b);
        }
    }

    record Of3<A, B, C, R>(
            int code, Codec<A> first, Codec<B> second, Codec<C> third, Codec<R> answer, Method3<A, B, C, R> method)
            implements Operation<R> {
        Call<R> with(A a, B b, C c) {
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
            return port -> method.on(port, a, b, c);
        }
    }

    record Of4<A, B, C, D, R>(
            int code,
            Codec<A> first,
            Codec<B> second,
            Codec<C> third,
            Codec<D> fourth,
            Codec<R> answer,
            Method4<A, B, C, D, R> method)
            implements Operation<R> {
        Call<R> with(A a, B b, C c, D d) {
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
            return port -> method.on(port, a, b, c, d);
        }
    }
}
