package io.lanner.it.benchmark.load;

import java.util.concurrent.atomic.AtomicLongArray;

/** Counters that one thread writes and any may read. They share no cache line with another thread's. */
final class Counts {
    private static final int PADDING = 16;

    private final AtomicLongArray slots;

    Counts(int size) {
        slots = new AtomicLongArray(PADDING + size + PADDING);
    }

    long get(int index) {
        return slots.getAcquire(PADDING + index);
    }

    void set(int index, long value) {
        slots.setRelease(PADDING + index, value);
    }

    long getAndIncrement(int index) {
        long before = get(index);
        set(index, before + 1);
        return before;
    }
}
