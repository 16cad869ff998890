package io.lanner.it.xa;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Runs an action when the current thread's transaction reaches a step of its commit. Lanner's steps are seen in what it
 * logs just before each XA call, so that the transaction manager gets Lanner's real resource. The database's steps come
 * from {@link TrippingDataSource}.
 */
public final class Tripwire extends Handler {
    private static final ThreadLocal<Trap> TRAPS = new ThreadLocal<>();

    /** Kept, since a logger that is collected forgets its level and handlers. */
    private static final Logger LANNER = Logger.getLogger("io.lanner.jms.LannerXaResource");

    private static final Tripwire LISTENER = new Tripwire();

    private Tripwire() {}

    public static synchronized void arm(Step step, Runnable action) {
        LANNER.setLevel(Level.FINE);
        LANNER.removeHandler(LISTENER);
        LANNER.addHandler(LISTENER);
        TRAPS.set(new Trap(step, action));
    }

    static void reach(Step step) {
        Trap trap = TRAPS.get();
        if (trap != null && trap.step() == step) {
            TRAPS.remove();
            trap.action().run();
        }
    }

    @Override
    public void publish(LogRecord record) {
        if (record.getMessage().startsWith("Preparing ")) {
            reach(Step.NOTHING_PREPARED);
        } else if (record.getMessage().startsWith("Committing prepared ")) {
            reach(Step.DECISION_LOGGED);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    private record Trap(Step step, Runnable action) {}
}
