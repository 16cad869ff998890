package io.lanner.ra.work;

import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkAdapter;
import jakarta.resource.spi.work.WorkEvent;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Gets work onto the container's threads. It goes by way of a timer's thread, because a claim completes on a sender's
 * thread or the committer's, and a busy {@code WorkManager} may block its caller.
 */
public final class Scheduler implements Executor {
    /** Work that may go on for a while. */
    public interface Task {
        /** Takes what tells whether the container has asked for its thread back. */
        void run(BooleanSupplier released);
    }

    private static final long RETRY_MS = 100;
    private final WorkManager workManager;
    private final Timer timer;
    private volatile boolean closed;

    public Scheduler(WorkManager workManager, Timer timer) {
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
        submit(released -> callback.run(), rejection -> after(closed ? 0 : RETRY_MS, () -> execute(callback)));
    }

    /** Either runs a task or tells that the container has rejected it, which it may do after accepting it. */
    public void submit(Task task, Consumer<Throwable> rejected) {
        Submission submission = new Submission(task, rejected);
        after(0, () -> {
            try {
                workManager.scheduleWork(submission, WorkManager.INDEFINITE, null, submission);
            } catch (Throwable e) {
                // Whatever escaped would end the timer, and with it every bean's deliveries.
                submission.reject(e);
            }
        });
    }

    /** Runs a short task later, unless the adapter has stopped. */
    public void after(long delayMs, Runnable task) {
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

    public void close() {
        closed = true;
        // After the tasks that are due, which may have completions to pass on.
        after(0, timer::cancel);
    }

    /** One run of a task. WildFly releases each after it has ended, which must not touch the next. */
    private static final class Submission extends WorkAdapter implements Work {
        private final Task task;
        private final Consumer<Throwable> rejected;

        /** A container may both throw and tell its listener. */
        private final AtomicBoolean settled = new AtomicBoolean();

        private volatile boolean released;

        Submission(Task task, Consumer<Throwable> rejected) {
            this.task = task;
            this.rejected = rejected;
        }

        @Override
        public void run() {
            if (settled.compareAndSet(false, true)) {
                task.run(() -> released);
            }
        }

        @Override
        public void release() {
            released = true;
        }

        @Override
        public void workRejected(WorkEvent event) {
            reject(new WorkException("The container did not run the work", event.getException()));
        }

        /** Work that the container fails to set up is completed without having run. */
        @Override
        public void workCompleted(WorkEvent event) {
            if (!settled.get()) {
                workRejected(event);
            }
        }

        void reject(Throwable cause) {
            if (settled.compareAndSet(false, true)) {
                rejected.accept(cause);
            }
        }
    }
}
