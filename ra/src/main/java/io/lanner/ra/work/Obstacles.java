package io.lanner.ra.work;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.DeniedException;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.ManagerSession;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** What keeps errands from one queue manager. It lets each obstacle cost one wait and one warning, however many errands meet it. Thread-safe. */
public final class Obstacles {
    private static final Logger LOG = System.getLogger(Obstacles.class.getName());

    /** How long a deployment waits for a remote manager that neither answers nor refuses. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String AWAY = "away";

    private final String location;
    private final Reminders reminders = new Reminders();
    private volatile boolean away;

    /** Takes the manager's URL without its parameters, among which is a password. */
    public Obstacles(String location) {
        this.location = location;
    }

    /** Tells whether a failure is for the queue manager's operator to mend, and so no fault of the deployment's. */
    static boolean isObstacle(Throwable failure) {
        Throwable cause = refusalIn(failure);
        return cause instanceof DeniedException
                || (cause instanceof MessageQueueException refusal
                        && refusal.errorCode() == ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE);
    }

    /** Tells whether a failure is that a remote queue manager cannot be reached. */
    static boolean isAbsence(Throwable failure) {
        return refusalIn(failure) instanceof UnreachableException;
    }

    /** Waits a moment for a port to be admitted, unless the manager is known to be away, and tells whether it was. */
    boolean admits(ManagerSession port, String purpose) {
        try {
            port.ready().get(away ? 0 : PATIENCE.toMillis(), MILLISECONDS);
            return true;
        } catch (ExecutionException e) {
            report(port, purpose, e);
        } catch (TimeoutException e) {
            report(port, purpose, new UnreachableException("It has not answered.", e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /** Logs a failure. Returns its text if the queue manager is there to be told of it. */
    Optional<String> report(ManagerSession port, String purpose, Throwable failure) {
        Throwable cause = refusalIn(failure);
        boolean unreachable = isAbsence(failure);
        away = unreachable;
        String user = port.user().isEmpty() ? "" : " as the user '" + port.user() + "'";
        String text = "Cannot " + purpose + " at " + location + user + ", and will keep trying. " + cause.getMessage();
        LOG.log(reminders.isDue(unreachable ? AWAY : user + cause.getMessage()) ? Level.WARNING : Level.DEBUG, text);
        return unreachable ? Optional.empty() : Optional.of(text);
    }

    /** Notes that the manager has answered, which makes its next absence news. */
    void reached() {
        away = false;
        reminders.forget(AWAY);
    }

    /** Returns the queue manager's own word on a failure, if it has one. */
    private static Throwable refusalIn(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof MessageQueueException) {
                return cause;
            }
        }
        return failure;
    }
}
