package io.lanner.ra.work;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.spi.session.ManagerSession;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one problem among the queue manager's warnings, where {@code doctor} finds it. Its owner reports each failed
 * attempt, which also puts the problem back after a lost connection. Thread-safe; its monitor guards the port.
 */
public final class ProblemReport implements AutoCloseable {
    private static final Logger LOG = System.getLogger(ProblemReport.class.getName());

    private final Callable<ManagerSession> ports;
    private volatile @Nullable String text;

    /** Open only while there is a problem, since closing it is what withdraws that. */
    private @Nullable ManagerSession port;

    private CompletableFuture<Void> answer = completedFuture(null);
    private boolean closed;

    public ProblemReport(Callable<ManagerSession> ports) {
        this.ports = ports;
    }

    /** Does not block. */
    void report(String problem, Executor executor) {
        text = problem;
        executor.execute(this::send);
    }

    synchronized void withdraw() {
        text = null;
        closePort();
    }

    /** Withdraws the problem, and any that is reported afterwards. */
    @Override
    public synchronized void close() {
        closed = true;
        withdraw();
    }

    private synchronized void send() {
        String problem = text;
        if (closed || problem == null || !answer.isDone()) {
            return;
        }
        if (answer.isCompletedExceptionally()) {
            closePort();
        }
        try {
            if (port == null) {
                port = ports.call();
            }
            answer = port.reportProblem(problem);
        } catch (Exception e) {
            // The server's log has the problem, and the next attempt reports it again.
            LOG.log(Level.DEBUG, "Cannot report a problem to the queue manager", e);
        }
    }

    private void closePort() {
        if (port != null) {
            port.close();
            port = null;
        }
    }
}
