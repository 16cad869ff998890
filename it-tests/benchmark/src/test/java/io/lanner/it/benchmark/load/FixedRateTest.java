package io.lanner.it.benchmark.load;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FixedRateTest {
    private static final long MS = 1_000_000;

    private final ManualClock clock = new ManualClock();

    @Test
    void aStallCountsAgainstEveryTurnThatItHoldsUp() throws JMSException {
        List<Long> lateMs = new ArrayList<>();

        new FixedRate(100, clock).run(Duration.ofMillis(70), (number, dueNs) -> {
            lateMs.add((clock.nowNs - dueNs) / MS);
            clock.nowNs += number == 1 ? 35 * MS : 0;
        });

        assertThat(lateMs).containsExactly(0L, 0L, 25L, 15L, 5L, 0L, 0L);
    }

    @Test
    void aRateThatDoesNotDivideASecondDoesNotDrift() throws JMSException {
        List<Long> dues = new ArrayList<>();

        new FixedRate(3, clock).run(Duration.ofSeconds(100), (number, dueNs) -> dues.add(dueNs));

        assertThat(dues).hasSize(300);
        assertThat(dues.get(297) - dues.get(0)).isEqualTo(99_000 * MS);
    }

    private static final class ManualClock implements FixedRate.Clock {
        private long nowNs = 12_345;

        @Override
        public long nowNs() {
            return nowNs;
        }

        @Override
        public void waitUntil(long dueNs) {
            nowNs = Math.max(nowNs, dueNs);
        }
    }
}
