package io.lanner.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A run of failures that will pass, such as for lack of descriptors or memory. It is logged once a minute at most. One thread reports
 * to it, and any may ask. None of its methods fails, even when nothing can be allocated or opened.
 */
public final class Shortage {
    private static final long LOG_INTERVAL_MS = 60_000;

    private final Logger log;
    private final String consequence;
    private final Throttle warnings = new Throttle(LOG_INTERVAL_MS);
    private final long createdNs = System.nanoTime();
    private volatile long sinceNs;
    private volatile @Nullable Throwable cause;

    /** @param consequence the log's line, which the cause follows */
    public Shortage(Logger log, String consequence) {
        this.log = log;
        this.consequence = consequence;
        // A log's first line reads the time zones from a file. If that fails, the JDK has none until it restarts.
        var unused = ZoneId.systemDefault().getRules();
    }

    public void report(Throwable failure) {
        long nowNs = System.nanoTime();
        if (cause == null) {
            sinceNs = nowNs;
        }
        cause = failure;
        try {
            if (warnings.passes(NANOSECONDS.toMillis(nowNs - createdNs))) {
                log.log(Level.WARNING, consequence + ": " + Causes.innermost(failure));
            }
        } catch (RuntimeException | OutOfMemoryError | LinkageError unlogged) {
            // The log is short of the same thing.
        }
    }

    public void end() {
        cause = null;
    }

    /** Returns the last failure, unless the shortage has ended. */
    public @Nullable Throwable cause() {
        return cause;
    }

    public boolean hasLasted(Duration time) {
        return cause != null && System.nanoTime() - sinceNs >= time.toNanos();
    }
}
