package io.lanner.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.Engine;
import io.lanner.engine.EngineSettings;
import io.lanner.log.Log;
import io.lanner.store.file.Disk;
import io.lanner.testing.ManualClock;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the real engine and store on a {@link SimulatedDisk}. A seed fixes the work and the faults, but not how the store's
 * two threads interleave.
 */
@Tag("slow")
class PowerFailureTest {
    private static final int SEEDS = Integer.getInteger("lanner.seeds", Boolean.getBoolean("lanner.long") ? 300 : 100);
    private static final int FAULTS_PER_SEED = 2;
    private static final int MAX_STEPS = 40;
    private static final Logger STORE_LOG = Logger.getLogger("io.lanner");

    @TempDir
    Path root;

    @BeforeAll
    static void silenceTheExpectedErrors() {
        STORE_LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreLogging() {
        STORE_LOG.setLevel(null);
    }

    @Test
    void whatWasConfirmedSurvivesAndTheRestIsWholeOrAbsent() throws IOException {
        simulate(SEEDS, path -> false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"segment-", "manifest.", "store"})
    void theSimulationFailsWithoutTheSyncsOf(String name) {
        assertThatThrownBy(() ->
                        simulate(300, path -> path.getFileName().toString().startsWith(name)))
                .hasMessageStartingWith("Seed ")
                .cause()
                .hasMessageMatching("(?s).*(the recovered state|is damaged).*");
    }

    private void simulate(int seeds, Predicate<Path> ignoresSyncOf) throws IOException {
        Path directory = root.resolve("store");
        for (int seed = 0; seed < seeds; seed++) {
            try {
                simulate(new SimulatedDisk(directory, seed, ignoresSyncOf), new SplittableRandom(seed).nextLong());
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed", e);
            }
            StoreFiles.delete(directory);
        }
    }

    private static void simulate(SimulatedDisk disk, long seed) throws IOException {
        Random random = new Random(seed);
        // Large bodies take several frames, roll segments and have them reclaimed.
        Workload workload = new Workload(random, random.nextInt(4) == 0 ? 600_000 : 3_000);
        for (int fault = 1; fault <= FAULTS_PER_SEED; fault++) {
            // The first few syncs are those of recovery.
            int syncs = random.nextInt(random.nextInt(3) == 0 ? 16 : 80);
            disk.failAfter(syncs, fault == FAULTS_PER_SEED || random.nextBoolean());
            runUntilFault(disk, workload, random);
            disk.restart();
        }
        try (Engine engine = start(disk)) {
            workload.resume(engine.connect());
        }
    }

    private static void runUntilFault(SimulatedDisk disk, Workload workload, Random random) throws IOException {
        try (Engine engine = start(disk)) {
            workload.resume(engine.connect());
            for (int steps = random.nextInt(MAX_STEPS); steps > 0; steps--) {
                workload.step();
            }
            if (random.nextBoolean()) {
                disk.failNow();
            }
        } catch (MessageQueueException | CompletionException e) {
            if (!disk.hasFailed()) {
                throw e;
            }
        }
        disk.failNow();
    }

    private static Engine start(Disk disk) {
        Log log = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES);
        return Engine.open(log, new ManualClock(), UUID::randomUUID, EngineSettings.defaults());
    }
}
