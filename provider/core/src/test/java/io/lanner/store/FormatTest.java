package io.lanner.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.store.file.Checksums;
import io.lanner.store.file.MappedJournal;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A store of format 1, as a kill left it. Only a start changes it. */
class FormatTest extends StoreFixture {
    private static final List<String> MANIFESTS = List.of("manifest.0", "manifest.1");

    private Path old;

    @BeforeEach
    void makeOne() throws IOException {
        try (JournalStore store = open()) {
            put(store, 1, "kept");
            put(store, 2, "acknowledged");
            store.noteDependentDelete(2).join();
            old = killedCopy();
        }
        for (String name : MANIFESTS) {
            ByteBuffer manifest =
                    ByteBuffer.wrap(Files.readAllBytes(old.resolve(name))).putInt(8, 1);
            int length = manifest.getInt(12);
            Files.write(
                    old.resolve(name),
                    manifest.putInt(length, Checksums.of(manifest.array(), 0, length))
                            .array());
        }
    }

    @Test
    void whereverAStartFailsItHasWrittenNoSegmentUnderVersion1() throws IOException {
        Set<Long> segments = MappedJournal.segmentsIn(old);
        boolean started = false;
        for (int syncs = 0; !started; syncs++) {
            Path copy = StoreFiles.killedCopy(old, root.resolve("copy-" + syncs));
            SimulatedDisk disk = new SimulatedDisk(copy, syncs, path -> false);
            disk.failAfter(syncs, false);
            try {
                JournalStore.open(disk, JournalStore.MIN_SEGMENT_BYTES).close();
                started = true;
            } catch (RuntimeException e) {
                assertThat(disk.hasFailed()).isTrue();
            }

            if (started || !segments.containsAll(MappedJournal.segmentsIn(copy))) {
                assertThat(versions(copy)).containsOnly(2);
            }
            assertThat(keysAfterOpening(copy)).containsExactly(1L);
        }
    }

    @Test
    void aSalvageScanAndACopyLeaveItAsItIs() throws IOException {
        Files.delete(old.resolve("lock"));
        Files.delete(old.resolve("lock.jvm"));
        Map<String, Long> before = StoreFiles.fingerprint(old);
        Path copy = root.resolve("copy");

        assertThat(findings(old)).isEmpty();
        try (StoppedStore store = StoppedStore.hold(old)) {
            NewStore.copied(copy, SnapshotSource.in(old), store.snapshot(), bytes -> {});
        }

        assertThat(StoreFiles.fingerprint(old)).isEqualTo(before);
        assertThat(versions(copy)).containsOnly(1);
        assertThat(keysAfterOpening(copy)).containsExactly(1L);
    }

    @Test
    void readersAndAQueueManagerKeepEachOtherOut() {
        try (StoppedStore unused = StoppedStore.hold(old)) {
            assertThatThrownBy(() -> open(old)).hasMessageContaining("in use");
        }
        try (JournalStore unused = open(old)) {
            assertThatThrownBy(() -> StoppedStore.hold(old)).hasMessageContaining("in use");
            assertThatThrownBy(() -> findings(old)).hasMessageContaining("in use");
        }
    }

    @Test
    void aReaderThatHadNothingToLockNoticesAStart() throws IOException {
        Files.delete(old.resolve("lock"));
        SalvageScan scan = scan(old, new ArrayList<>());

        open(old).close();

        assertThatThrownBy(scan::close).hasMessageContaining("started while it was being read");
    }

    private static List<Integer> versions(Path store) throws IOException {
        List<Integer> versions = new ArrayList<>();
        for (String name : MANIFESTS) {
            versions.add(
                    ByteBuffer.wrap(Files.readAllBytes(store.resolve(name))).getInt(8));
        }
        return versions;
    }
}
