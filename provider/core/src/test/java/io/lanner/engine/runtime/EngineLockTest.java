package io.lanner.engine.runtime;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.engine.record.RecordKeys;
import io.lanner.log.MemoryLog;
import io.lanner.testing.ManualClock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EngineLockTest {
    private final EngineLock lock = new EngineLock(new ManualClock(), () -> {});

    @Test
    void whatNeedsTheLockFailsWithoutIt() {
        RecordIds ids = new RecordIds(lock, new RecordLog(lock, new MemoryLog(1 << 20)));

        assertThatThrownBy(ids::next).isInstanceOf(AssertionError.class).hasMessageContaining("lock is not held");
        assertThat(lock.serve(() -> completedFuture(ids.next())).join()).isEqualTo(RecordKeys.FIRST_FREE_ID);
    }

    @Test
    void deferredTasksRunAroundTheOutermostUnlock() {
        List<String> events = new ArrayList<>();

        lock.run(() -> {
            lock.run(() -> {
                lock.afterUnlock(() -> events.add("after, " + holding()));
                lock.beforeUnlock(() -> events.add("before, " + holding()));
            });
            events.add("outer call");
        });

        assertThat(events).containsExactly("outer call", "before, held", "after, free");
    }

    private String holding() {
        try {
            lock.assertHeld();
            return "held";
        } catch (AssertionError free) {
            return "free";
        }
    }
}
