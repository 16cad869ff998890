package io.lanner.cli.support;

import io.lanner.support.Threads;
import java.util.concurrent.CompletableFuture;

/** Keeps a command running until the process is told to stop, which is no failure, or until the command fails. */
public final class Lifetime implements AutoCloseable {
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    /** To be opened before what it is to outlast. */
    public Lifetime() {
        Runtime.getRuntime().addShutdownHook(Threads.daemon("shutdown", this::onShutdown));
    }

    public boolean isStopping() {
        return stop.isDone();
    }

    public void awaitStop() {
        stop.join();
    }

    /** Throws what a future fails with, if that comes first. */
    public void awaitStopOr(CompletableFuture<Void> failure) {
        Threads.await(stop.applyToEither(failure, ended -> true));
    }

    @Override
    public void close() {
        closed.complete(null);
    }

    private void onShutdown() {
        if (!closed.isDone()) {
            stop.complete(null);
            closed.join();
            // The JVM's own code for a signal is 143, which service managers take for a failure.
            Runtime.getRuntime().halt(0);
        }
    }
}
