package io.lanner.it.benchmark.load;

import java.util.concurrent.Semaphore;

/** Keeps senders at most 20,000 messages ahead of receivers. Threads meet here only once for each block of messages. */
final class Lead {
    static final int LIMIT = 20_000;

    /** Each thread can hold back nearly a block, so there must be more blocks than threads. */
    static final int BLOCK = 500;

    private final Semaphore blocks = new Semaphore(LIMIT / BLOCK);

    void beforeSend(long sentByThisThread) {
        if (sentByThisThread % BLOCK == 0) {
            blocks.acquireUninterruptibly();
        }
    }

    void afterReceive(long receivedByThisThread) {
        if (receivedByThisThread % BLOCK == 0) {
            blocks.release();
        }
    }
}
