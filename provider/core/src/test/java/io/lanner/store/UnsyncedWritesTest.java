package io.lanner.store;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.log.Change;
import io.lanner.store.file.Disk;
import io.lanner.store.file.RingFormat;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class UnsyncedWritesTest extends StoreFixture {
    @Test
    void theyAreSyncedWithoutAChangeAndThenNoThreadIsWoken() throws IOException {
        GatedDisk disk = new GatedDisk();
        Path killed;
        try (JournalStore store = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES)) {
            put(store, 1, "acknowledged");
            disk.shut();
            store.noteDelete(1).join();

            disk.awaitSync();
            disk.open();
            await().until(() -> disk.committer.getState() == Thread.State.WAITING);
            killed = killedCopy();
        }
        Files.delete(killed.resolve("notes"));

        assertThat(keysAfterOpening(killed)).isEmpty();
    }

    @Test
    void noneOvertakesOneThatFoundTheRingFull() {
        GatedDisk disk = new GatedDisk();
        try (JournalStore store = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES)) {
            disk.shut();
            store.note(9, 9).join();
            // It runs on the committer, once the ring has room again and before the next batch is taken.
            CompletableFuture<Void> deleted = store.append(new Change()).thenCompose(synced -> store.noteDelete(1));
            disk.awaitSync();
            for (int i = 1; i < RingFormat.COUNT; i++) {
                store.note(9, i).join();
            }
            CompletableFuture<Void> overflowed = store.note(1, 1);
            assertThat(overflowed).isNotDone();

            disk.open();
            CompletableFuture.allOf(deleted, overflowed).join();
        }

        assertThat(keysAfterOpening(directory)).containsExactly(9L);
    }

    @Test
    void aGapIsReportedAndTheWritesAfterItCountUnlessTheyDependOnIt() throws IOException {
        Path killed = killedWithUnsyncedWrites();
        spoilRing(killed, unsynced -> Arrays.fill(unsynced, RingFormat.offsetOf(2), RingFormat.offsetOf(3), (byte) 0));

        List<String> found = new ArrayList<>();
        try (SalvageScan scan = scan(killed, found)) {
            assertThat(contents(scan)).containsOnlyKeys(2L, 4L, 5L);
        }
        assertThat(found).singleElement().asString().contains("notes has a gap", "1 of its last 5");
        assertThat(warningsOf(() -> assertThat(keysAfterOpening(killed)).containsExactly(2L, 4L, 5L)))
                .isEqualTo(found);
        assertThat(findings(killed)).isEmpty();
    }

    @Test
    void aFlippedBitInASlotIsReportedAndCostsNothing() throws IOException {
        Path killed = killedWithUnsyncedWrites();
        for (int at = RingFormat.offsetOf(1); at < RingFormat.offsetOf(6); at += 3) {
            int place = at;
            Consumer<byte[]> flip = unsynced -> unsynced[place] ^= (byte) (1 << (place % Byte.SIZE));
            spoilRing(killed, flip);
            List<String> found = new ArrayList<>();
            try (SalvageScan scan = scan(killed, found)) {
                assertThat(contents(scan)).containsOnlyKeys(5L);
            }
            assertThat(found).singleElement().asString().contains("notes is damaged");
            spoilRing(killed, flip);
        }
    }

    @Test
    void damageToTheRingOfARunningStoreStopsNothing() throws IOException {
        GatedDisk disk = new GatedDisk();
        try (JournalStore store = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES)) {
            disk.shut();
            CompletableFuture<Void> held = store.append(new Change());
            disk.awaitSync();
            store.note(1, 1).join();
            try (RandomAccessFile ring =
                    new RandomAccessFile(directory.resolve("notes").toFile(), "rw")) {
                ring.write(new byte[RingFormat.FILE_BYTES]);
            }
            disk.open();
            held.join();
            put(store, 2, "after");
        }

        assertThat(keysAfterOpening(directory)).containsExactly(1L, 2L);
    }

    /** Leaves unsynced writes 1 to 5, which no frame includes. */
    private Path killedWithUnsyncedWrites() throws IOException {
        GatedDisk disk = new GatedDisk();
        try (JournalStore store = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES)) {
            for (long key = 1; key <= 4; key++) {
                put(store, key, "record");
            }
            disk.shut();
            var unused = store.append(new Change());
            disk.awaitSync();
            store.noteDelete(1).join();
            store.noteDelete(2).join();
            store.noteDelete(3).join();
            store.noteDependentDelete(4).join();
            store.note(5, 5).join();
            Path killed = killedCopy();
            disk.open();
            return killed;
        }
    }

    private static void spoilRing(Path store, Consumer<byte[]> change) throws IOException {
        byte[] unsynced = Files.readAllBytes(store.resolve("notes"));
        change.accept(unsynced);
        Files.write(store.resolve("notes"), unsynced);
    }

    private static List<String> warningsOf(Runnable task) {
        List<String> warnings = new ArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                warnings.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger log = Logger.getLogger(Recovery.class.getName());
        log.addHandler(handler);
        try {
            task.run();
        } finally {
            log.removeHandler(handler);
        }
        return warnings;
    }

    /** Holds the committer in its syncs. */
    private final class GatedDisk extends Disk {
        private final Semaphore syncs = new Semaphore(0);
        private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
        private volatile Thread committer;

        GatedDisk() {
            super(UnsyncedWritesTest.this.directory);
        }

        void shut() {
            syncs.drainPermits();
            gate = new CompletableFuture<>();
        }

        void open() {
            gate.complete(null);
        }

        void awaitSync() {
            try {
                await().until(syncs::tryAcquire);
            } catch (RuntimeException e) {
                open();
                throw e;
            }
        }

        @Override
        protected void force(Path path, Force force) throws IOException {
            if (Thread.currentThread().getName().endsWith("committer")) {
                committer = Thread.currentThread();
                syncs.release();
                gate.join();
            }
            force.run();
        }
    }
}
