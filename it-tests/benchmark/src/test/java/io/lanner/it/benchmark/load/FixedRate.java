package io.lanner.it.benchmark.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A schedule that does not slip. After a stall, each overdue turn follows at once with the time at which it was due,
 * so that latency measured from there includes the stall for every message that it held up.
 */
record FixedRate(int perSecond, Clock clock) {
    interface Clock {
        long nowNs();

        void waitUntil(long dueNs);
    }

    interface Turn {
        void take(long number, long dueNs) throws JMSException;
    }

    FixedRate(int perSecond) {
        this(perSecond, new SystemClock());
    }

    /** Takes every turn that falls due within a time, however long that takes. */
    void run(Duration time, Turn turn) throws JMSException {
        long turns = time.toMillis() * perSecond / 1000;
        long startNs = clock.nowNs();
        for (long number = 0; number < turns; number++) {
            long dueNs = startNs + SECONDS.toNanos(number) / perSecond;
            clock.waitUntil(dueNs);
            turn.take(number, dueNs);
        }
    }

    private static final class SystemClock implements Clock {
        /** A parked thread wakes some 50 µs late, which would count as latency, so the last stretch is spun. */
        private static final long SPIN_NS = 100_000;

        @Override
        public long nowNs() {
            return System.nanoTime();
        }

        @Override
        public void waitUntil(long dueNs) {
            for (long leftNs = dueNs - nowNs(); leftNs > 0; leftNs = dueNs - nowNs()) {
                if (leftNs > SPIN_NS) {
                    LockSupport.parkNanos(leftNs - SPIN_NS);
                } else {
                    Thread.onSpinWait();
                }
            }
        }
    }
}
