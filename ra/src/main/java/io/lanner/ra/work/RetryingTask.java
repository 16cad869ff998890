package io.lanner.ra.work;

import io.lanner.jms.message.Errors;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.ManagerSession;
import io.lanner.support.Causes;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Something that a deployment needs done at the queue manager: at once if that is possible, and otherwise as soon as it is.
 * Waiting takes no thread. Thread-safe; its monitor keeps two attempts apart.
 */
public final class RetryingTask implements AutoCloseable {
    public static final long PAUSE_MS = 2000;

    private final String purpose;
    private final Errors.Action action;

    /** Keeps its user's connection to a remote manager trying, and tells when that has succeeded. */
    private final ManagerSession probe;

    private final FailureLog failures;
    private final ProblemReport problem;
    private final Scheduler scheduler;
    private final AtomicBoolean due = new AtomicBoolean();
    private volatile boolean closed;

    /** Takes over a session. The purpose follows "Cannot" in the log. */
    public RetryingTask(
            String purpose,
            Errors.Action action,
            ManagerSession probe,
            FailureLog failures,
            ProblemReport problem,
            Scheduler scheduler) {
        this.purpose = purpose;
        this.action = action;
        this.probe = probe;
        this.failures = failures;
        this.problem = problem;
        this.scheduler = scheduler;
    }

    /** Makes the first attempt on the deploying thread, and throws a failure that is the deployment's own. */
    public void begin() throws JMSException {
        if (!failures.admits(probe, purpose)) {
            schedule(0);
            return;
        }
        try {
            attempt();
        } catch (JMSException | RuntimeException e) {
            if (!FailureLog.needsOperator(e)) {
                throw e;
            }
            repeat(e);
        }
    }

    /** Reports a failure, and has the task run again after a pause. It does not block. */
    public void repeat(Throwable failure) {
        if (!closed) {
            failures.report(probe, purpose, failure).ifPresent(text -> problem.report(text, scheduler));
            schedule(PAUSE_MS);
        }
    }

    /** Does not wait for an attempt under way. */
    @Override
    public void close() {
        closed = true;
        problem.close();
        probe.close();
    }

    private void schedule(long delayMs) {
        if (due.compareAndSet(false, true)) {
            scheduler.after(delayMs, this::awaitManager);
        }
    }

    /** Any call waits for the connection. Asking whether the session is ready would dial once more for each task. */
    private void awaitManager() {
        var unused = probe.admin().describeManager().whenComplete((manager, failure) -> {
            Throwable cause = failure == null ? null : Causes.of(failure);
            if (cause instanceof UnreachableException || cause instanceof DeniedException) {
                due.set(false);
                repeat(cause);
            } else if (!closed) {
                scheduler.execute(this::attemptAgain);
            }
        });
    }

    private void attemptAgain() {
        due.set(false);
        try {
            attempt();
        } catch (JMSException | RuntimeException e) {
            // Whosever fault it is, it is too late to fail the deployment.
            repeat(e);
        }
    }

    private synchronized void attempt() throws JMSException {
        if (!closed) {
            action.run();
            failures.reached();
            problem.withdraw();
        }
    }
}
