package io.lanner.support;

import java.util.concurrent.locks.ReentrantLock;

/**
 * A reentrant lock that is held for microseconds. A thread that finds it taken keeps off for a little while instead of sleeping.
 * It does not watch the lock meanwhile, which would take the holder's cache line away at each look.
 */
public final class BriefLock {
    private static final long KEEP_OFF_NS = 300;
    private static final int TRIES = Spinner.ENABLED ? 64 : 0;

    private final ReentrantLock lock = new ReentrantLock();

    public void lock() {
        if (!lock.tryLock()) {
            lockContended();
        }
    }

    public void unlock() {
        lock.unlock();
    }

    public boolean isHeldByCurrentThread() {
        return lock.isHeldByCurrentThread();
    }

    public boolean isHeldOnce() {
        return lock.getHoldCount() == 1;
    }

    public boolean hasSleepers() {
        return lock.hasQueuedThreads();
    }

    private void lockContended() {
        for (int tries = 0; tries < TRIES; tries++) {
            for (long startNs = System.nanoTime(); System.nanoTime() - startNs < KEEP_OFF_NS; ) {
                Thread.onSpinWait();
            }
            if (lock.tryLock()) {
                return;
            }
        }
        lock.lock();
    }
}
