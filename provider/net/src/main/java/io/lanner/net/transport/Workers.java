package io.lanner.net.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lanner.support.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Threads for what would block an event loop. There are none while there is nothing to do. */
public final class Workers implements Executor {
    private static final long IDLE_SECONDS = 10;
    private static final long CLOSE_TIMEOUT_SECONDS = 10;

    private final ThreadPoolExecutor pool;

    public Workers(String name, int threads, int maxWaiting) {
        this.pool = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                SECONDS,
                new LinkedBlockingQueue<>(maxWaiting),
                task -> Threads.daemon(name, task));
        pool.allowCoreThreadTimeOut(true);
    }

    /** Throws {@code RejectedExecutionException} if too many tasks are waiting. */
    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /**
     * Waits a while for the tasks under way. They are not interrupted, which would close a file that one is reading.
     */
    public void close() {
        pool.shutdown();
        pool.getQueue().clear();
        try {
            pool.awaitTermination(CLOSE_TIMEOUT_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
