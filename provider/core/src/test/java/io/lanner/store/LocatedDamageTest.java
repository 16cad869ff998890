package io.lanner.store;

import static io.lanner.testing.Patience.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.store.file.Disk;
import io.lanner.store.file.Frame;
import io.lanner.store.file.MappedJournal;
import io.lanner.store.file.Parts;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage costs only the record that it is in, while the store runs and in a salvage scan. */
class LocatedDamageTest extends StoreFixture {
    private static final int TEXT_BYTES = 6;
    private static final int PUT_BYTES = Frame.PUT_BYTES + TEXT_BYTES;

    /** From the beginning of the record that {@link #putThreeAndDeleteOne} writes to its first put. */
    private static final int HEADERS = MappedJournal.RECORD_HEADER_BYTES + Frame.HEADER_BYTES;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void whereverABitFlipsInAFrameASalvageLosesAtMostThatPut(boolean killed) throws IOException {
        Path store;
        try (JournalStore running = open()) {
            put(running, 9, "received");
            putThreeAndDeleteOne(running);
            put(running, 4, "later");
            store = killed ? killedCopy() : directory;
        }
        Path segment = StoreFiles.segments(store).get(0);
        int firstPut = indexOf(segment, "first!") - Frame.PUT_BYTES;
        int frame = firstPut - Frame.HEADER_BYTES;
        int end = firstPut + 3 * PUT_BYTES + Frame.DELETE_BYTES;

        for (int at = firstPut - HEADERS; at < end; at += killed ? 7 : 1) {
            flip(segment, at, 1 << (at % Byte.SIZE));
            Set<Long> expected = new TreeSet<>(Set.of(1L, 2L, 3L, 4L));
            long hit = at >= firstPut && at < end - Frame.DELETE_BYTES ? 1 + (at - firstPut) / PUT_BYTES : -1;
            expected.remove(hit);
            List<String> found = new ArrayList<>();
            try (SalvageScan scan = scan(store, found)) {
                assertThat(contents(scan).keySet()).as("byte %d", at).isEqualTo(expected);
            }
            assertThat(found.stream().filter(line -> line.startsWith("lost")))
                    .isEqualTo(hit < 0 ? List.of() : List.of("lost " + hit));
            // Some of the journal's own header is never read.
            if (at >= frame) {
                assertThat(found).first().asString().startsWith(segment + " has lost confirmed data");
                assertThatThrownBy(() -> open(store)).hasMessageContaining("is damaged");
            }
            flip(segment, at, 1 << (at % Byte.SIZE));
        }
    }

    @Test
    void widerDamageInSeveralValuesCostsOnlyThose() throws IOException {
        try (JournalStore store = open()) {
            put(store, 9, "received");
            store.append(new Change()
                            .put(1, bytes("first!"))
                            .delete(9)
                            .put(2, bytes("second"))
                            .put(3, bytes("third!")))
                    .join();
        }
        Path segment = StoreFiles.segments(directory).get(0);
        flip(segment, indexOf(segment, "first!") + 1, 0xFF);
        flip(segment, indexOf(segment, "third!") + 5, 0x5A);

        List<String> found = new ArrayList<>();
        try (SalvageScan scan = scan(directory, found)) {
            assertThat(contents(scan)).containsOnlyKeys(2L);
        }
        assertThat(found).contains("lost 1", "lost 3");
    }

    /** The places are the tag, the key, the length, the checksum and the value. */
    @ParameterizedTest
    @ValueSource(ints = {-17, -9, -5, -1, 2})
    void aRunningStoreFreesTheSegmentAndTheRecordStaysDamaged(int fromValue) throws IOException {
        try (JournalStore store = open()) {
            putThreeAndDeleteOne(store);
            Path segment = StoreFiles.segments(directory).get(0);
            flip(segment, indexOf(segment, "second") + fromValue, 4);

            flowUntilFreed(store, segment);

            assertThat(store.read(1)).isEqualTo(bytes("first!"));
            assertThat(store.read(3)).isEqualTo(bytes("third!"));
            assertThatThrownBy(() -> store.read(2)).hasMessageContaining("fails its checksum");
        }
        assertThatThrownBy(this::open).hasMessageContaining("is damaged");
        assertThat(findings(directory)).hasSize(2).endsWith("lost 2");
    }

    @Test
    void damageInALaterPartCostsItsRecordAndNoOther() throws IOException {
        try (JournalStore store = open()) {
            store.append(new Change()
                            .put(1, new byte[Parts.FULL_BYTES], bytes("later part"))
                            .put(2, bytes("beside it")))
                    .join();
            StoreFiles.damage(directory, "later part");
            flow(store, 2);
            assertThatThrownBy(() -> store.read(1)).hasMessageContaining("fails its checksum");
        }

        List<String> found = new ArrayList<>();
        try (SalvageScan scan = scan(directory, found)) {
            assertThat(contents(scan)).containsOnlyKeys(2L);
        }
        assertThat(found).hasSize(2).endsWith("lost 1");
    }

    @Test
    void aDamagedRecordThatWasCopiedForwardCanBeDeleted() throws IOException {
        try (JournalStore store = open()) {
            putThreeAndDeleteOne(store);
            flowUntilFreed(store, StoreFiles.damage(directory, "second"));
            store.append(new Change().delete(2)).join();
        }

        assertThat(keysAfterOpening(directory)).containsExactly(1L, 3L);
    }

    @Test
    void aDamagedRecordThatIsDeletedStopsNoStartAndLeavesTheStore() throws IOException {
        Path killed;
        try (JournalStore store = open()) {
            putThreeAndDeleteOne(store);
            put(store, 4, "later");
            StoreFiles.damage(directory, "second");
            store.noteDelete(2).join();
            killed = killedCopy();
        }

        for (Path store : List.of(directory, killed)) {
            assertThat(findings(store)).singleElement().asString().contains("no longer needed");
            Path segment = StoreFiles.segments(store).get(0);
            try (JournalStore started = open(store)) {
                await().until(() -> Files.notExists(segment));
                assertThat(contents(started)).containsOnlyKeys(1L, 3L, 4L);
            }
            assertThat(findings(store)).isEmpty();
        }
    }

    @Test
    void aFrameThatCannotBeMadeOutLosesNoWholePutAndUndoesNoDelete() throws IOException {
        try (JournalStore store = open()) {
            // The first segment stays mostly needed, so nothing else would have it freed.
            store.append(new Change()
                            .put(9, bytes("received"))
                            .put(5, new byte[500_000])
                            .put(6, new byte[500_000]))
                    .join();
            store.append(new Change().put(7, new byte[100_000])).join();
            store.append(new Change().delete(7)).join();
            putThreeAndDeleteOne(store);
            Path segment = StoreFiles.segments(directory).get(1);
            int firstPut = indexOf(segment, "first!") - Frame.PUT_BYTES;
            for (int at = firstPut - HEADERS; at < firstPut; at++) {
                flip(segment, at, 0xFF);
            }

            // Each of these holds a segment, until there is enough waste for copying.
            Change unpin = new Change();
            for (long pin = 20; pin < 28; pin++) {
                put(store, pin, "pin");
                unpin.delete(pin);
                flow(store, 1);
            }
            flowUntilFreed(store, segment);
            store.append(unpin).join();
        }

        assertThat(keysAfterOpening(directory)).containsExactly(1L, 2L, 3L, 5L, 6L);
    }

    @Test
    void aSegmentThatIsCutShortStopsNothingAndGoesWithItsRecords() throws IOException {
        try (JournalStore store = open()) {
            putThreeAndDeleteOne(store);
            Path segment = StoreFiles.segments(directory).get(0);
            store.append(new Change()
                            .put(5, new byte[500_000])
                            .put(6, new byte[500_000])
                            .put(7, new byte[500_000]))
                    .join();
            new Disk(directory).truncate(segment, indexOf(segment, "third!"));
            store.append(new Change().delete(5).delete(6).delete(7)).join();
            flow(store, 2);

            assertThatThrownBy(() -> store.read(3)).hasMessageContaining("has lost confirmed data");
            store.append(new Change().delete(3)).join();
            flowUntilFreed(store, segment);
        }

        assertThat(keysAfterOpening(directory)).containsExactly(1L, 2L);
    }

    private void flowUntilFreed(Log log, Path segment) {
        await().until(() -> {
            flow(log, 2);
            return Files.notExists(segment);
        });
    }

    private static void putThreeAndDeleteOne(Log log) {
        log.append(new Change()
                        .put(1, bytes("first!"))
                        .put(2, bytes("second"))
                        .put(3, bytes("third!"))
                        .delete(9))
                .join();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private static int indexOf(Path file, String text) throws IOException {
        int index = Files.readString(file, ISO_8859_1).indexOf(text);
        assertThat(index).isPositive();
        return index;
    }

    private static void flip(Path path, int at, int mask) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(at);
            int found = file.read();
            file.seek(at);
            file.write(found ^ mask);
        }
    }
}
