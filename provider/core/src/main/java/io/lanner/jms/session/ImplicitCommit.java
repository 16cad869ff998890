package io.lanner.jms.session;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.jms.JMSException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Commits for a transacted session that has sent and has never committed or rolled back, as its application may be written
 * for a provider that ignores the flag. A session that has only received is left alone, since acknowledging for an
 * application that failed would lose the message. Thread-safe.
 */
final class ImplicitCommit {
    /** How long an application has to show that it ends its own transactions. */
    private static final int GRACE_SECONDS = 5;

    private final LannerConnection connection;
    private final SessionWork work;
    private boolean enabled;
    private boolean committed;

    /** Is there while sends wait, and becomes true when they have waited long enough. */
    private @Nullable CompletableFuture<Boolean> overdue;

    ImplicitCommit(LannerConnection connection, SessionWork work) {
        this.connection = connection;
        this.work = work;
        this.enabled = connection.container().commitsImplicitly();
    }

    /** Hears of a send in the session's own transaction. */
    synchronized void sent() throws JMSException {
        if (enabled && committed) {
            work.commit();
        } else if (enabled && overdue == null) {
            overdue = new CompletableFuture<Boolean>().completeOnTimeout(true, GRACE_SECONDS, SECONDS);
            var unused = overdue.thenAccept(late -> {
                if (late) {
                    connection.callbacks().execute(this::commitOrReport);
                }
            });
        }
    }

    /** Leaves the session's transactions to its application, and tells whether part of this one is committed already. */
    synchronized boolean disable() {
        boolean tooLate = enabled && committed;
        enabled = false;
        stopWaiting();
        return tooLate;
    }

    synchronized void commitWaitingSends() throws JMSException {
        if (overdue != null) {
            stopWaiting();
            committed = true;
            work.commit();
        }
    }

    private void commitOrReport() {
        try {
            commitWaitingSends();
        } catch (JMSException e) {
            connection.report(e);
        }
    }

    private void stopWaiting() {
        if (overdue != null) {
            overdue.complete(false);
            overdue = null;
        }
    }
}
