package io.lanner.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.store.file.Checksums;
import io.lanner.store.file.Frame;
import io.lanner.store.file.Manifest;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends StoreFixture {
    @Test
    void aTornLastBatchIsDroppedAndTheStoreCarriesOn() throws IOException {
        Path killed = killedAfter("first", "second", "torn");
        StoreFiles.damage(killed, "torn");

        try (JournalStore store = open(killed)) {
            put(store, 9, "after the tear");
        }

        assertThat(keysAfterOpening(killed)).containsExactly(0L, 1L, 9L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"its beginning", "its end"})
    void aChangeThatSpansSegmentsIsDroppedWholeIfAnyPartIsTorn(String part) throws IOException {
        Path killed;
        try (JournalStore store = open()) {
            put(store, 1, "kept");
            killed = killedCopy();
            Change change = new Change()
                    .put(2, "its beginning".getBytes(UTF_8))
                    .put(3, new byte[1_200_000])
                    .delete(1)
                    .put(4, "its end".getBytes(UTF_8));
            store.append(change).join();
            // The manifest is the one from before the sync, as a crash during the write would have left it.
            for (Path segment : StoreFiles.segments(killed)) {
                Files.write(segment, Files.readAllBytes(directory.resolve(segment.getFileName())));
            }
        }
        StoreFiles.damage(killed, part);

        assertThat(keysAfterOpening(killed)).containsExactly(1L);
    }

    @Test
    void damageBeforeTheLastBatchIsRefusedAndNothingIsChanged() throws IOException {
        Path killed = killedAfter("first", "damaged", "third");

        assertRefused(killed, StoreFiles.damage(killed, "damaged"), "has lost confirmed data");
    }

    @Test
    void afterACleanShutdownDamageToTheLastRecordIsRefused() throws IOException {
        writeAndClose("first", "last");

        assertRefused(directory, StoreFiles.damage(directory, "last"), "has lost confirmed data");
    }

    @Test
    void aMissingSegmentIsRefused() throws IOException {
        writeAndClose("only");
        Path segment = StoreFiles.segments(directory).get(0);
        Files.delete(segment);

        assertRefused(directory, segment, "is missing");
    }

    @Test
    void aShortenedSegmentIsNotTakenForATear() throws IOException {
        Path killed = killedAfter("first", "second");
        Path segment = StoreFiles.segments(killed).get(0);
        Files.write(segment, Arrays.copyOf(Files.readAllBytes(segment), 150));

        assertRefused(killed, segment, "cut short");
    }

    @Test
    void eitherCopyOfTheManifestIsEnoughButOneIsNeeded() throws IOException {
        writeAndClose("kept");
        for (String copy : List.of("manifest.0", "manifest.1")) {
            Files.write(directory.resolve(copy), new byte[100]);
            assertThat(keysAfterOpening(directory)).containsExactly(0L);
        }
        Files.delete(directory.resolve("manifest.0"));
        Files.delete(directory.resolve("manifest.1"));

        assertRefused(directory, directory.resolve("manifest.0"), "missing or unreadable");
    }

    @Test
    void aManifestOlderThanTheSegmentsIsRefused() throws IOException {
        writeAndClose("first run");
        byte[] old = Files.readAllBytes(directory.resolve("manifest.0"));
        List<Path> oldSegments = StoreFiles.segments(directory);
        Path backup = killedCopy();
        writeAndClose("second run");
        for (Path segment : StoreFiles.segments(directory)) {
            if (!oldSegments.contains(segment)) {
                Files.copy(segment, backup.resolve(segment.getFileName()));
            }
        }
        assertThat(Files.readAllBytes(backup.resolve("manifest.0"))).isEqualTo(old);

        assertRefused(backup, backup, "newer than the manifest");
    }

    @Test
    void damageWhileRunningIsNeverReturned() throws IOException {
        try (JournalStore store = open()) {
            put(store, 1, "precious");
            Path file = StoreFiles.damage(directory, "precious");

            assertThatThrownBy(() -> store.read(1)).hasMessageContainingAll(file.toString(), "checksum");
        }
    }

    @Test
    void aNewerFormatIsRefusedUntouched() throws IOException {
        writeAndClose("kept");
        for (String copy : List.of("manifest.0", "manifest.1")) {
            ByteBuffer manifest =
                    ByteBuffer.wrap(Files.readAllBytes(directory.resolve(copy))).putInt(8, 3);
            CRC32C crc = new CRC32C();
            crc.update(manifest.array(), 0, manifest.getInt(12));
            Files.write(
                    directory.resolve(copy),
                    manifest.putInt(manifest.getInt(12), (int) crc.getValue()).array());
        }
        Files.delete(directory.resolve("lock"));

        assertRefused(directory, directory, "format version 3");
    }

    @Test
    void aSecondOpenerIsRefusedUntilTheFirstCloses() {
        try (JournalStore first = open()) {
            assertThatThrownBy(this::open).hasMessageContainingAll(directory.toString(), "in use");
            put(first, 1, "still works");
        }

        assertThat(keysAfterOpening(directory)).containsExactly(1L);
    }

    /** Tries twice, since a failed start that kept the lock would give another error the second time. */
    @ParameterizedTest
    @ValueSource(ints = {-1, 1, 1_000_000})
    void aFrameWhoseChecksumHoldsButWhoseStepsDoNotFitIsDamage(int valueLength) throws IOException {
        writeAndClose("first");
        long salt = Manifest.read(directory, remark -> {}).orElseThrow().salt();
        Path segment = StoreFiles.segments(directory).get(0);
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment));
        int frame = Files.readString(segment, StandardCharsets.ISO_8859_1).indexOf("first")
                - Frame.PUT_BYTES
                - Frame.HEADER_BYTES;
        bytes.putInt(frame + Frame.HEADER_BYTES + 1 + Long.BYTES, valueLength);
        int length = Frame.HEADER_BYTES + Frame.PUT_BYTES + "first".length();
        bytes.putInt(frame, Frame.checksum(salt, 1, frame, bytes.array(), frame, length));
        Files.write(segment, bytes.array());

        assertRefused(directory, segment, "lost confirmed data");
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 65})
    void aManifestWhoseChecksumHoldsButWhoseLengthIsWrongIsUnreadable(int length) throws IOException {
        writeAndClose("first");
        Path file = Manifest.file(directory);
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).putInt(12, length);
        Files.write(
                file,
                bytes.putInt(length, Checksums.of(bytes.array(), 0, length)).array());

        assertThat(keysAfterOpening(directory)).hasSize(1);
    }

    private static void assertRefused(Path store, Path named, String cause) throws IOException {
        Map<String, Long> before = StoreFiles.fingerprint(store);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> open(store))
                    .isInstanceOf(MessageQueueException.class)
                    .hasMessageContainingAll(named.toString(), cause);
        }
        assertThat(StoreFiles.fingerprint(store)).isEqualTo(before);
    }

    private Path killedAfter(String... texts) throws IOException {
        try (JournalStore store = open()) {
            putAll(store, texts);
            return killedCopy();
        }
    }

    private void writeAndClose(String... texts) {
        try (JournalStore store = open()) {
            putAll(store, texts);
        }
    }

    private static void putAll(Log log, String... texts) {
        for (int key = 0; key < texts.length; key++) {
            put(log, key, texts[key]);
        }
    }
}
