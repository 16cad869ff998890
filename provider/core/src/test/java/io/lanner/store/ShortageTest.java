package io.lanner.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.api.Access;
import io.lanner.log.Change;
import io.lanner.store.file.Disk;
import io.lanner.store.file.FileUnavailableException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A lack of descriptors or of memory fails or delays a call, and the store goes on. */
@Tag("slow")
class ShortageTest extends StoreFixture {
    private static final int SEGMENT = JournalStore.MIN_SEGMENT_BYTES;
    private static final byte[] VALUE = new byte[100_000];

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutDescriptorsNewDataIsRefusedWithTheReasonAndThenTakenAgain(boolean copiesOnWrite) {
        ShortDisk disk = new ShortDisk(copiesOnWrite);
        long stored = 0;
        try (JournalStore store = JournalStore.open(disk, SEGMENT)) {
            disk.isShort.set(true);
            try {
                for (; stored < 1000; stored++) {
                    store.append(new Change().put(stored, VALUE).refusable()).join();
                }
            } catch (CompletionException e) {
                assertThat(e).hasMessageContaining("Too many open files").hasMessageContaining("Nothing was stored");
            }
            assertThat(stored).isLessThan(1000);

            disk.isShort.set(false);
            store.append(new Change().put(5000, new byte[4 * SEGMENT]).refusable())
                    .join();
        }
        assertThat(keysAfterOpening(directory)).hasSize((int) stored + 1).doesNotContain(stored);
    }

    @Test
    void aChangeThatCannotBeRefusedWaitsForDescriptorsLongerThanItWouldForRoom() {
        ShortDisk disk = new ShortDisk(false);
        try (JournalStore store = JournalStore.open(disk, SEGMENT)) {
            disk.isShort.set(true);
            CompletableFuture<Void> written = store.append(new Change().put(1, new byte[8 * SEGMENT]));
            await().until(() -> disk.refusals.get() > 20);
            assertThat(written).isNotDone();

            disk.isShort.set(false);
            written.join();
        }
        assertThat(keysAfterOpening(directory)).containsExactly(1L);
    }

    @Test
    void aStoreClosesDuringAShortageAndKeepsWhatItConfirmed() {
        ShortDisk disk = new ShortDisk(false);
        CompletableFuture<Void> waiting;
        try (JournalStore store = JournalStore.open(disk, SEGMENT)) {
            put(store, 1, "confirmed");
            disk.isShort.set(true);
            waiting = store.append(new Change().put(2, new byte[8 * SEGMENT]));
        }
        assertThatThrownBy(waiting::join).hasMessageContaining("Too many open files");
        assertThat(keysAfterOpening(directory)).containsExactly(1L);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void failuresAtRandomMomentsLoseNothing(long seed, boolean forcesChannels) {
        Random faults = new Random(seed);
        AtomicBoolean isFaulty = new AtomicBoolean();
        AtomicInteger thrown = new AtomicInteger();
        Disk disk = new Disk(directory) {
            @Override
            public <T> T access(Access<T> access) throws FileUnavailableException {
                if (strikes(12)) {
                    throw new FileUnavailableException(new IOException("A scanner holds it"));
                }
                return super.access(access);
            }

            @Override
            protected void force(Path path, Force force) {
                if (strikes(25)) {
                    throw new OutOfMemoryError("Another application has the heap");
                }
            }

            @Override
            protected boolean syncsMappingsFully() {
                return !forcesChannels;
            }

            private boolean strikes(int odds) {
                return isFaulty.get() && faults.nextInt(odds) == 0 && thrown.incrementAndGet() > 0;
            }
        };
        Map<Long, ByteBuffer> expected = new TreeMap<>();
        Random random = new Random(seed);
        try (JournalStore store = JournalStore.open(disk, SEGMENT)) {
            isFaulty.set(true);
            for (int i = 0; i < 200; i++) {
                long key = random.nextInt(12);
                byte[] value = new byte[random.nextInt(i % 10 == 0 ? 2 * SEGMENT : 50_000)];
                random.nextBytes(value);
                store.append(new Change().put(key, value).delete(key + 1)).join();
                expected.put(key, ByteBuffer.wrap(value));
                expected.remove(key + 1);
            }
            assertThat(contents(store)).isEqualTo(expected);
        }
        assertThat(thrown).hasValueGreaterThan(20);
        try (JournalStore store = open()) {
            assertThat(contents(store)).isEqualTo(expected);
        }
    }

    private final class ShortDisk extends Disk {
        final AtomicBoolean isShort = new AtomicBoolean();
        final AtomicInteger refusals = new AtomicInteger();
        private final boolean copiesOnWrite;

        ShortDisk(boolean copiesOnWrite) {
            super(ShortageTest.this.directory);
            this.copiesOnWrite = copiesOnWrite;
        }

        @Override
        public <T> T access(Access<T> access) throws FileUnavailableException {
            if (isShort.get()) {
                refusals.incrementAndGet();
                throw new FileUnavailableException(new FileNotFoundException("Too many open files"));
            }
            return super.access(access);
        }

        /** Asking for it takes no descriptor. */
        @Override
        public long usableBytes() {
            return 1L << 40;
        }

        @Override
        public Duration timeoutForRoom() {
            return Duration.ZERO;
        }

        @Override
        public boolean copiesOnWrite() {
            return copiesOnWrite;
        }
    }
}
