package io.lanner.support;

import java.util.concurrent.Executor;

/** Runs each task on a daemon thread that ends with it. The caller bounds their number. */
public record ThreadPerTask(String threadName) implements Executor {
    @Override
    public void execute(Runnable task) {
        Threads.daemon(threadName, task).start();
    }
}
