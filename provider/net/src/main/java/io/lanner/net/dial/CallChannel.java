package io.lanner.net.dial;

import io.lanner.net.wire.Call;
import java.util.concurrent.CompletableFuture;

/** One session's way to make calls, whether or not it outlasts its connection. Thread-safe. */
public interface CallChannel {
    <R> CompletableFuture<R> call(Call<R> call);

    /** Returns a future that fails when the connection is lost. */
    CompletableFuture<Void> watch();

    void close();
}
