package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.engine.runtime.EngineLock;
import io.lanner.support.FatalErrors;
import io.lanner.testing.ManualClock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Running out of memory in the middle of a change of the engine's state. */
class FatalErrorTest {
    private final EngineLock lock = new EngineLock(new ManualClock(), () -> {});
    private final OutOfMemoryError full = new OutOfMemoryError();

    @AfterEach
    void removeHandler() {
        FatalErrors.setHandler(null);
    }

    @Test
    void theProgramThatOwnsTheJvmHearsOfItWhereverItComes() {
        List<Throwable> heard = new ArrayList<>();
        FatalErrors.setHandler((thread, failure) -> heard.add(failure));

        assertThatThrownBy(() -> lock.run(this::fail)).isSameAs(full);
        assertThatThrownBy(() -> lock.run(() -> lock.beforeUnlock(this::fail))).isSameAs(full);
        assertThatThrownBy(() -> lock.run(() -> lock.afterUnlock(this::fail))).isSameAs(full);
        assertThatThrownBy(() -> lock.serve(() -> {
                            throw full;
                        })
                        .join())
                .isSameAs(full);

        assertThat(heard).containsExactly(full, full, full, full);
    }

    @Test
    void inAnApplicationItFailsOnlyThatCall() {
        assertThatThrownBy(() -> lock.run(this::fail)).isSameAs(full);

        assertThat(CompletableFuture.supplyAsync(() -> lock.serve(() -> CompletableFuture.completedFuture("served"))
                                .join())
                        .join())
                .isEqualTo("served");
    }

    @Test
    void theOtherCallersOfThatHoldStillGetTheirAnswers() {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        Runnable both = () -> {
            lock.afterUnlock(this::fail);
            lock.afterUnlock(() -> answer.complete(null));
        };

        assertThatThrownBy(() -> lock.run(both)).isSameAs(full);

        assertThat(answer).isCompleted();
    }

    private void fail() {
        throw full;
    }
}
