package io.lanner.ra;

import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Gets work onto the container's threads. It goes by way of a timer's thread, because a claim completes on a sender's
 * thread or the committer's, and a busy {@code WorkManager} may block its caller.
 */
final class Scheduler implements Executor {
    private static final long RETRY_MS = 100;
    private final WorkManager workManager;
    private final Timer timer;
    private volatile boolean closed;

    Scheduler(WorkManager workManager, Timer timer) {
        this.workManager = workManager;
        this.timer = timer;
    }

    /** Runs a callback. Once the adapter has stopped, all that is left to pass on is that, and the caller does it. */
    @Override
    public void execute(Runnable callback) {
        if (closed) {
            callback.run();
            return;
        }
        Work work = new Work() {
            @Override
            public void run() {
                callback.run();
            }

            @Override
            public void release() {}
        };
        submit(work, rejection -> after(closed ? 0 : RETRY_MS, () -> execute(callback)));
    }

    void submit(Work work, Consumer<Throwable> rejected) {
        after(0, () -> {
            try {
                workManager.scheduleWork(work);
            } catch (Throwable e) {
                // Whatever escaped would end the timer, and with it every bean's deliveries.
                rejected.accept(e);
            }
        });
    }

    /** Runs a short task later, unless the adapter has stopped. */
    void after(long delayMs, Runnable task) {
        TimerTask timed = new TimerTask() {
            @Override
            public void run() {
                task.run();
            }
        };
        try {
            timer.schedule(timed, delayMs);
        } catch (IllegalStateException cancelled) {
            // Every activation was stopped before the timer, so the task has nothing left to do.
        }
    }

    void close() {
        closed = true;
        // After the tasks that are due, which may have completions to pass on.
        after(0, timer::cancel);
    }
}
