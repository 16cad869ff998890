package io.lanner.net;

import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;

/** An operation with its arguments, as a client sends it. */
record Call<R>(Operation<R> operation, Consumer<ByteBuf> arguments) {}
