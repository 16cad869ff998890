package io.lanner.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.message.HeapRoom;
import io.lanner.store.file.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The store in a process of its own, whose heap is nearly or wholly full. */
@Tag("slow")
@Timeout(300)
class SmallHeapTest extends StoreFixture {
    private static final int MIB = 1 << 20;

    @Test
    void aStoreOutlastsAnApplicationThatFillsTheHeapAgainAndAgain() throws Exception {
        run(Crowded.class, 32);
    }

    @Test
    void aStoreThatWasKilledWithItsHeapMostlyTakenReopensAndIsCopiedInThatHeap() throws Exception {
        run(Backlog.class, 64, "fill");
        run(Backlog.class, 64, "reopen");
    }

    @Test
    void aLargeRecordIsWrittenAndReadWithoutASecondCopy() throws Exception {
        run(Large.class, 80);
    }

    private void run(Class<?> program, int heapMib, String... words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMib + "m",
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                program.getName(),
                directory.toString()));
        command.addAll(List.of(words));
        Path output = root.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int exitCode = process.waitFor();
            assertThat(exitCode).as(Files.readString(output)).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    /** Hands the store many changes, and takes the whole heap while it writes them. */
    static final class Crowded {
        @SuppressWarnings("UnusedVariable") // It only holds memory.
        private static Object[] hoard;

        public static void main(String[] arguments) {
            Path directory = Path.of(arguments[0]);
            Random random = new Random(1);
            byte[] filler = new byte[600_000];
            random.nextBytes(filler);
            byte[] small = new byte[300];
            Map<Long, Integer> expected = new TreeMap<>();
            Disk disk = new Disk(directory) {
                @Override
                protected void force(Path path, Force force) {
                    // A sync that waits for the heap to fill leaves the rest of the work to be done without any.
                    while (isHolding) {
                        LockSupport.parkNanos(100_000);
                    }
                }
            };
            try (JournalStore store = JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES)) {
                for (int round = 0; round < 12; round++) {
                    isHolding = round > 0;
                    List<CompletableFuture<Void>> written = new ArrayList<>();
                    for (int i = 0; i < 1500; i++) {
                        long key = random.nextInt(4000);
                        byte[] head = ByteBuffer.allocate(Integer.BYTES)
                                .putInt(round * 10_000 + i)
                                .array();
                        written.add(store.append(
                                new Change().delete(key + 1).put(key, head, i % 100 == 0 ? filler : small)));
                        expected.remove(key + 1);
                        expected.put(key, round * 10_000 + i);
                    }
                    fillHeapForAWhile(random);
                    written.forEach(CompletableFuture::join);
                }
                check(heads(store).equals(expected), "the running store has what was written");
            }
            try (JournalStore store = open(directory)) {
                check(heads(store).equals(expected), "the reopened store has what was written");
            }
        }

        private static volatile boolean isHolding;

        /** Lets the store begin with a little room, and takes each byte that it gives up. */
        private static void fillHeapForAWhile(Random random) {
            int turns = 5 + random.nextInt(10);
            for (int size = 1 << 16; size > 0; size /= 16) {
                takeAll(size);
            }
            isHolding = false;
            for (int turn = 0; turn < turns; turn++) {
                takeAll(16);
            }
            hoard = null;
        }

        private static void takeAll(int size) {
            try {
                while (true) {
                    hoard = new Object[] {hoard, new byte[size]};
                }
            } catch (OutOfMemoryError full) {
                // That was the aim.
            }
        }

        private static Map<Long, Integer> heads(Log log) {
            Map<Long, Integer> heads = new TreeMap<>();
            log.replay((key, beginning) ->
                    heads.put(key, ByteBuffer.wrap(log.read(key)).getInt()));
            return heads;
        }
    }

    /** Has the index, and as much again for an engine's rows, take 70% of the heap, with deliveries counted out of order. */
    static final class Backlog {
        private static final long RECORD = 1L << (Log.KEY_BITS - 1);
        private static final long INDEX_BYTES = 22 * MIB;
        private static final List<byte[]> ROWS = new ArrayList<>();

        public static void main(String[] arguments) throws IOException {
            Path directory = Path.of(arguments[0]);

            while (ROWS.size() < INDEX_BYTES / 4096) {
                ROWS.add(new byte[4096]);
            }
            JournalStore store = JournalStore.open(directory, JournalStore.DEFAULT_SEGMENT_BYTES);
            if (arguments[1].equals("fill")) {
                fill(store);
            } else {
                check(store.heapBytes() < INDEX_BYTES * 11 / 10, "the index has grown to " + store.heapBytes());
                Snapshot snapshot =
                        store.snapshot(new CompletableFuture<Void>()).join();
                store.close();
                NewStore.copied(directory.resolveSibling("copy"), SnapshotSource.in(directory), snapshot, bytes -> {});
            }

            Runtime.getRuntime().halt(0);
        }

        private static void fill(Log log) {
            Random random = new Random(1);
            byte[] value = new byte[20];
            long next = 0;
            for (int full = 0; full < 600; ) {
                Change change = new Change();
                boolean isFull = log.heapBytes() > INDEX_BYTES;
                full += isFull ? 1 : 0;
                for (int i = 0; i < 1000 && !isFull; i++) {
                    change.put(RECORD | next++, value);
                }
                // One queue of three is drained, and another is delivered again and again.
                for (int i = 0; i < 300; i++) {
                    long id = random.nextLong(next / 3) * 3;
                    change.delete(RECORD | id);
                    change.put(Math.max(1, next - 3L * i) / 3 * 3 + 1, 1);
                    change.delete(id + 1);
                }
                log.append(change).join();
            }
        }
    }

    static final class Large {
        public static void main(String[] arguments) {
            try (JournalStore store = JournalStore.open(Path.of(arguments[0]), JournalStore.DEFAULT_SEGMENT_BYTES)) {
                store.append(new Change().put(1, new byte[100], new byte[60 * MIB]))
                        .join();
                check(HeapRoom.patiently("read", () -> store.readFrom(1, 100)).length == 60 * MIB, "it is read whole");
            }
        }
    }
}
