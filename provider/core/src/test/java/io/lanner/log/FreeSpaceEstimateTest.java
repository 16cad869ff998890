package io.lanner.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** The first reading after a long time without any is as good as a later one. */
class FreeSpaceEstimateTest {
    private static final long GIB = 1L << 30;

    private final AtomicLong disk = new AtomicLong(3 * GIB);

    @Test
    void aWriterMeasuresAgainThoughNoOneReads() {
        FreeSpaceEstimate estimate = new FreeSpaceEstimate(disk::get);
        estimate.measured(2 * GIB);

        await().untilAsserted(() -> assertThat(estimate.isStale()).isTrue());
    }

    @Test
    void whatTheDiskGainsOrLosesWhileTheWriterIsIdleShowsAtOnce() {
        FreeSpaceEstimate estimate = new FreeSpaceEstimate(disk::get);
        estimate.measured(2 * GIB);
        await().until(estimate::isStale);

        disk.set(10 * GIB);
        assertThat(estimate.freeBytes()).isEqualTo(9 * GIB);
        disk.set(GIB / 2);
        assertThat(estimate.freeBytes()).isZero();
    }

    @Test
    void aDiskThatCannotBeAskedIsNotTakenForFull() {
        FreeSpaceEstimate estimate = new FreeSpaceEstimate(() -> {
            long bytes = disk.getAndSet(-1);
            if (bytes < 0) {
                throw new IOException("Stale file handle");
            }
            return bytes;
        });
        estimate.measured(2 * GIB);
        await().until(estimate::isStale);

        assertThat(estimate.freeBytes()).isEqualTo(2 * GIB);
    }
}
