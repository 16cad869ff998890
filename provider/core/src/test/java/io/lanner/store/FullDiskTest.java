package io.lanner.store;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.store.file.Disk;
import io.lanner.store.file.Parts;
import io.lanner.testing.StoreFiles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever frees space runs on a full disk, and only what says so is refused. */
@Tag("slow")
class FullDiskTest extends StoreFixture {
    private static final int SEGMENT = JournalStore.MIN_SEGMENT_BYTES;
    private static final long COPIES = 1_000_000;

    @ParameterizedTest
    @CsvSource({"1, 20000", "2, 20000", "7, 20000", "3, 300000"})
    void interleavedQueuesAreEachCopiedToAJournal(int queues, int size) {
        int count;
        try (JournalStore store = openOn(new SmallDisk(10))) {
            count = fill(store, size);
            for (int queue = 0; queue < queues; queue++) {
                for (long key = queue; key < count; key += queues) {
                    store.append(new Change()
                                    .delete(key)
                                    .put(COPIES + key, new byte[size])
                                    .derived())
                            .join();
                }
            }
        }

        assertThat((long) count * size).isGreaterThan(5L * SEGMENT);
        assertThat(keysAfterOpening(directory)).hasSize(count).allMatch(key -> key >= COPIES);
    }

    @Test
    void largeValuesAreCopiedToAJournalAfterAStartOnTheFullDisk() {
        byte[] value = new byte[Parts.FULL_BYTES];
        int count;
        try (JournalStore store = JournalStore.open(new SmallDisk(40), 4 * SEGMENT)) {
            count = fill(store, value.length);
        }
        try (JournalStore store = JournalStore.open(new SmallDisk(40), 4 * SEGMENT)) {
            for (long key = 0; key < count; key++) {
                store.append(new Change().delete(key).put(COPIES + key, value).derived())
                        .join();
            }
            assertThat(contents(store)).hasSize(count).hasSizeGreaterThan(40);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void sendsResumeOnceOneOfSeveralInterleavedQueuesIsEmpty(int queues) {
        try (JournalStore store = openOn(new SmallDisk(10))) {
            int count = fill(store, 10_000);
            for (long key = 0; key < count; key += queues) {
                store.noteDelete(key).join();
            }

            assertThat(fill(store, COPIES, 10_000)).isGreaterThan(count / queues / 2);
        }
    }

    @Test
    void sendsResumeWhenAllThatIsFreeIsInTheCurrentSegment() {
        SmallDisk disk = new SmallDisk(4);
        try (JournalStore store = openOn(disk)) {
            put(store, COPIES, "a record that stays");
            store.append(new Change().put(0, new byte[1]).refusable()).join();
            disk.segments = 3;
            for (int round = 0; round < 3; round++) {
                int count = fill(store, 100_000);
                assertThat(count).isGreaterThan(8);
                for (long key = 0; key < count; key++) {
                    store.noteDelete(key).join();
                }
            }
        }
    }

    @Test
    void aCopyThatTheReserveCannotTakeIsRefusedWholeAndDeletesGoOn() {
        byte[] large = new byte[3 * SEGMENT];
        try (JournalStore store = openOn(new SmallDisk(12))) {
            store.append(new Change().put(COPIES, large).refusable()).join();
            fill(store, 100_000);

            assertThat(isStored(store.append(
                            new Change().delete(COPIES).put(COPIES + 1, large).derived())))
                    .isFalse();

            assertThat(store.read(COPIES)).hasSameSizeAs(large);
            assertThat(isStored(store.append(new Change().delete(0)))).isTrue();
        }
        assertThat(keysAfterOpening(directory)).contains(COPIES).doesNotContain(0L, COPIES + 1);
    }

    @Test
    void theFreeSpaceThatItReportsIsWhatItThenAccepts() {
        try (JournalStore store = openOn(new SmallDisk(12))) {
            long reported = store.freeBytes();
            long accepted = 10_000L * fill(store, 10_000);

            assertThat(reported).isBetween(accepted - SEGMENT, accepted + SEGMENT);
            assertThat(store.freeBytes()).isLessThan(20_000);
        }
    }

    @Test
    void changesThatGrowLeaveRoomForAPurge() {
        try (JournalStore store = openOn(new SmallDisk(8))) {
            int count = fill(store, 10_000);
            long key = COPIES;
            for (int size : new int[] {50_000, 2_000, 200}) {
                while (isStored(
                        store.append(new Change().put(key, new byte[size]).derived()))) {
                    key++;
                }
            }

            store.append(new Change().put(key, new byte[10])).join();
            for (long purged = 0; purged < count; purged += 2) {
                store.append(new Change().delete(purged)).join();
            }

            assertThat(fill(store, 2 * COPIES, 10_000)).isPositive();
        }
    }

    @Test
    void refusalsUseUpNothing() {
        SmallDisk disk = new SmallDisk(6);
        try (JournalStore store = openOn(disk)) {
            fill(store, 100_000);
            int syncs = disk.commits.get();

            for (int i = 0; i < 20; i++) {
                assertThat(fill(store, COPIES, 100_000)).isZero();
            }

            assertThat(disk.commits).hasValue(syncs);
        }
    }

    /** Too few are deleted for any segment to be worth copying. With counters, all of those are being delivered at once. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thinlySpreadDeletesHaveBeenPaidFor(boolean withCounters) {
        int segments = 80;
        int step = 500;
        long count = 0;
        try (JournalStore store = openOn(new SmallDisk(segments))) {
            while (isStored(store.append(puts(count, step, 1, 50).refusable()))) {
                count += step;
            }
            for (long key = 0; withCounters && key < count; key += 5L * step) {
                store.append(puts(COPIES * 10 + key, step, 5, Long.BYTES)).join();
            }
            for (long key = 0; key < count; ) {
                Change deletes = new Change();
                for (int i = 0; i < step && key < count; i++, key += 6) {
                    deletes.delete(key);
                }
                store.append(deletes).join();
            }
        }

        assertThat(count * 50).isGreaterThan((long) segments * SEGMENT / 3);
        try (JournalStore store = openOn(new SmallDisk(segments))) {
            store.append(new Change().delete(1)).join();
            assertThat(store.read(2)).hasSize(50);
        }
    }

    @Test
    void whatWasPrepaidIsGivenBackWithTheRecords() throws IOException {
        int count = 150_000;
        Path killed;
        try (JournalStore store = openOn(new SmallDisk(40))) {
            store.append(puts(0, count, 1, 1).refusable()).join();
            await().until(() -> StoreFiles.segments(directory).size() >= 13);
            Change deletes = new Change();
            for (long key = 0; key < count; key++) {
                deletes.delete(key);
            }
            store.append(deletes).join();

            await().until(() -> StoreFiles.segments(directory).size() <= 5);

            put(store, 1, "after");
            killed = killedCopy();
            store.append(puts(2, 3, 1, SEGMENT)).join();
        }
        assertThat(findings(killed)).isEmpty();
        assertThat(keysAfterOpening(killed)).containsExactly(1L);
        assertThat(keysAfterOpening(directory)).containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void recordsThatHavePrepaidNothingAreCopiedToAJournal(boolean copiesOnWrite) {
        int count = 150_000;
        try (JournalStore store = openOn(new SmallDisk(60))) {
            store.append(puts(0, count, 1, 50)).join();
        }
        // The records take 10 segments, and would have prepaid more than 8.
        try (JournalStore store = openOn(new SmallDisk(copiesOnWrite ? 28 : 16, copiesOnWrite) {
            @Override
            public long usableBytes() {
                return copiesOnWrite ? 8L * SEGMENT : super.usableBytes();
            }
        })) {
            for (long key = 0; key < 30_000; key += 500) {
                Change receipts = puts(COPIES + key, 500, 1, 50).derived();
                for (int i = 0; i < 500; i++) {
                    receipts.delete(key + i);
                }
                assertThat(isStored(store.append(receipts))).isTrue();
            }

            assertThat(isStored(store.append(puts(2 * COPIES, 1, 1, 50).refusable())))
                    .as("new data")
                    .isFalse();
            assertThat(isStored(store.append(puts(2 * COPIES, 1, 1, 4 * SEGMENT).derived())))
                    .as("a copy that would take the reserve")
                    .isFalse();
        }
    }

    @Test
    void whatCannotBeRefusedRunsAfterAllElseIsAndWarnsBeforeItBlocksDeletes() {
        SmallDisk disk = new SmallDisk(8);
        try (JournalStore store = openOn(disk)) {
            int count = fill(store, 10_000);
            store.checkRoomToGrow();
            long key = COPIES;
            for (int size : new int[] {50_000, 2_000, 60}) {
                while (isStored(
                        store.append(new Change().put(key, new byte[size]).derived()))) {
                    key++;
                }
            }

            store.append(new Change().put(key, new byte[20_000])).join();

            assertThatThrownBy(store::checkRoomToGrow).hasMessageContaining("is full");
            disk.segments = 12;
            store.checkRoomToGrow();
            disk.segments = 8;
            for (long purged = 0; purged < count; purged++) {
                store.append(new Change().delete(purged)).join();
            }
            store.checkRoomToGrow();
        }
    }

    @Test
    void whileASnapshotKeepsEveryFileAChangeWaitsAndNonePassesIt() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        SmallDisk disk = new SmallDisk(6);
        try (JournalStore store = openOn(disk)) {
            store.snapshot(released).join();
            int count = fill(store, 100_000);
            for (long key = 0; key < count; key++) {
                store.noteDelete(key).join();
            }
            CompletableFuture<Void> large = store.append(new Change().put(COPIES, new byte[3 * SEGMENT]));
            CompletableFuture<Void> later = store.append(new Change().delete(COPIES));
            disk.waitedFor.join();
            assertThat(large).isNotDone();
            assertThat(later).isNotDone();

            released.complete(null);

            large.join();
            later.join();
            assertThat(contents(store)).isEmpty();
        }
    }

    @Test
    void anUnsyncedWriteThatFoundNoRoomIsWrittenByItselfOnceThereIs() {
        SmallDisk disk = new SmallDisk(24, true);
        try (JournalStore store = openOn(disk)) {
            put(store, 1, "received");
            disk.neighbourTakesTheRest();
            store.noteDelete(1).join();
            disk.waitedFor.join();
            int syncs = disk.commits.get();

            disk.neighbourBytes = 0;

            await().until(() -> disk.commits.get() > syncs);
            assertThat(contents(store)).isEmpty();
        }
    }

    @Test
    void ifNoRoomComesTheStoreStopsAndLosesNothingThatItConfirmed() {
        SmallDisk disk = new SmallDisk(24, true);
        disk.timeout = Duration.ZERO;
        try (JournalStore store = openOn(disk)) {
            CompletableFuture<Throwable> failure = new CompletableFuture<>();
            store.onFailure(failure::complete);
            put(store, 1, "received");
            put(store, 2, "kept");
            disk.neighbourTakesTheRest();
            store.noteDelete(1).join();

            assertThatThrownBy(() -> put(store, 3, "a queue")).hasMessageContainingAll("has stopped", "disk is full");

            assertThat(failure.join()).hasMessageContaining("has stopped");
        }
        assertThat(keysAfterOpening(directory)).containsExactly(2L);
    }

    @Test
    void aSegmentThatCannotBeOpenedKeepsNoOtherFromBeingReclaimed() throws IOException {
        try (JournalStore store = openOn(new SmallDisk(12))) {
            int count = fill(store, 10_000);
            Path first = StoreFiles.segments(directory).get(0);
            Files.delete(first);
            Files.createDirectory(first);
            // The first segment has the most to gain.
            Change deletes = new Change();
            for (long key = 1; key < count; key += key < 80 ? 1 : 2) {
                deletes.delete(key);
            }
            store.append(deletes).join();

            assertThat(fill(store, COPIES, 10_000)).isGreaterThan(count / 4);
        }
    }

    /** A start on a full disk makes segments that are smaller than those that it finds. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void agreesWithAMapWhateverIsRefused(long seed) {
        Random random = new Random(seed);
        Map<Long, ByteBuffer> model = new TreeMap<>();
        int refusals = 0;
        for (int run = 0; run < 3; run++) {
            try (JournalStore store = JournalStore.open(new SmallDisk(12), 2 * SEGMENT)) {
                assertThat(contents(store)).isEqualTo(model);
                for (int step = 0; step < 60; step++) {
                    refusals += changeAtRandom(store, model, random);
                }
            }
        }
        assertThat(refusals).isPositive();
    }

    @Test
    void whereFilesAreCopiedOnWriteNothingIsWrittenWithoutFreeSpace() {
        SmallDisk disk = new SmallDisk(24, true);
        try (JournalStore store = openOn(disk)) {
            int count = fill(store, 100_000);
            assertThat(count).isGreaterThan(50);

            disk.neighbourTakesTheRest();
            assertThat(fill(store, COPIES, 1)).isZero();
            assertThat(isStored(store.append(new Change().delete(0))))
                    .as("from the reserve")
                    .isTrue();

            disk.neighbourTakesTheRest();
            int syncs = disk.commits.get();
            assertThat(isStored(store.noteDelete(1))).isTrue();
            CompletableFuture<Void> waiting = store.append(new Change().delete(2));
            disk.waitedFor.join();
            assertThat(waiting).isNotDone();
            assertThat(disk.commits).hasValue(syncs);

            disk.neighbourBytes = 0;
            store.append(new Change().delete(3).delete(4).delete(5)).join();
            assertThat(contents(store)).containsKey(6L).doesNotContainKeys(0L, 1L, 2L, 3L);
            disk.segments = 30;
            assertThat(fill(store, COPIES, 100_000)).isPositive();
            assertThat(directory.resolve("reserve")).isNotEmptyFile();
        }
    }

    /** Makes several changes that share a batch, and returns how many were refused. */
    private static int changeAtRandom(Log log, Map<Long, ByteBuffer> model, Random random) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            byte[] value = new byte[random.nextInt(random.nextInt(8) == 0 ? SEGMENT : 60_000)];
            Arrays.fill(value, (byte) random.nextInt());
            long key = random.nextInt(300);
            changes.add(
                    switch (random.nextInt(5)) {
                        case 0 -> new Change().delete(key);
                        case 1 ->
                            new Change()
                                    .delete(key)
                                    .put(random.nextInt(300), value)
                                    .derived();
                        default -> new Change().put(key, value).refusable();
                    });
        }
        List<CompletableFuture<Void>> outcomes =
                changes.stream().map(log::append).toList();
        int refusals = 0;
        for (int i = 0; i < changes.size(); i++) {
            List<Change.Step> steps = changes.get(i).steps();
            if (isStored(outcomes.get(i))) {
                steps.forEach(step -> model.compute(
                        step.key(),
                        (key, old) -> step.isDelete()
                                ? null
                                : ByteBuffer.wrap(step.pieces().get(0))));
            } else {
                assertThat(steps).as("what is refused").anyMatch(step -> !step.isDelete());
                refusals++;
            }
        }
        return refusals;
    }

    private static JournalStore openOn(Disk disk) {
        return JournalStore.open(disk, SEGMENT);
    }

    private static Change puts(long firstKey, int count, int stride, int size) {
        Change change = new Change();
        byte[] value = new byte[size];
        for (long i = 0; i < count; i++) {
            change.put(firstKey + i * stride, value);
        }
        return change;
    }

    private static int fill(Log log, int size) {
        return fill(log, 0, size);
    }

    private static int fill(Log log, long firstKey, int size) {
        int count = 0;
        while (isStored(
                log.append(new Change().put(firstKey + count, new byte[size]).refusable()))) {
            count++;
        }
        return count;
    }

    private static boolean isStored(CompletableFuture<Void> outcome) {
        try {
            outcome.join();
            return true;
        } catch (CompletionException e) {
            assertThat(((MessageQueueException) e.getCause()).errorCode())
                    .as(e.getMessage())
                    .isEqualTo(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES);
            return false;
        }
    }

    /** Counts the lengths of the store's files against its size, and skips the syncs. */
    private class SmallDisk extends Disk {
        final AtomicInteger commits = new AtomicInteger();
        final CompletableFuture<Void> waitedFor = new CompletableFuture<>();
        private final boolean copiesOnWrite;
        volatile Duration timeout = super.timeoutForRoom();
        volatile long segments;
        volatile long neighbourBytes;

        SmallDisk(int segments) {
            this(segments, false);
        }

        SmallDisk(int segments, boolean copiesOnWrite) {
            super(FullDiskTest.this.directory);
            this.segments = segments;
            this.copiesOnWrite = copiesOnWrite;
        }

        void neighbourTakesTheRest() {
            neighbourBytes = 0;
            neighbourBytes = usableBytes();
        }

        @Override
        public long usableBytes() {
            long used = Arrays.stream(directory.toFile().listFiles((parent, name) -> name.matches("segment.*|reserve")))
                    .mapToLong(File::length)
                    .sum();
            return Math.max(0, segments * SEGMENT - used - neighbourBytes);
        }

        @Override
        public Duration timeoutForRoom() {
            waitedFor.complete(null);
            return timeout;
        }

        @Override
        public long writableBytes(long bytes) {
            return Math.min(bytes, usableBytes());
        }

        @Override
        public boolean copiesOnWrite() {
            return copiesOnWrite;
        }

        @Override
        protected void force(Path path, Force force) throws IOException {
            if (Thread.currentThread().getName().endsWith("committer")
                    && path.toString().endsWith(".journal")) {
                commits.incrementAndGet();
            }
        }
    }
}
