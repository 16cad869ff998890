package io.lanner.net.wire;

import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An operation with its arguments, as a client sends it.
 *
 * @param sent null unless it has messages with timers
 */
public record Call<R>(
        Operation<R> operation,
        Consumer<ByteBuf> arguments,
        @Nullable SendTime sent) {
    Call(Operation<R> operation, Consumer<ByteBuf> arguments) {
        this(operation, arguments, null);
    }

    public Call<R> sentAt(@Nullable SendTime time) {
        return time == null ? this : new Call<>(operation, arguments, time);
    }
}
