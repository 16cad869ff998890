package io.lanner.store;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.log.Change;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.file.Disk;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Segments whose files had an earlier life, and snapshots, which keep a file from having another. */
class ReuseTest extends StoreFixture {
    @Test
    void aQueueThatFlowsNeedsNoNewSpace() {
        AtomicInteger requestsForSpace = new AtomicInteger();
        Disk counting = new Disk(directory) {
            /** It is asked before each new file is given its space. */
            @Override
            public boolean copiesOnWrite() throws IOException {
                requestsForSpace.incrementAndGet();
                return super.copiesOnWrite();
            }
        };
        try (JournalStore store = JournalStore.open(counting, JournalStore.MIN_SEGMENT_BYTES)) {
            put(store, 1, "a record that stays");
            flow(store, 40);
        }

        assertThat(requestsForSpace).hasValueLessThan(20);
        assertThat(keysAfterOpening(directory)).containsExactly(1L);
    }

    @Test
    void whatIsLeftInAReusedFileIsNeitherRecoveredNorTakenForATear() throws IOException {
        Path killed;
        try (JournalStore store = open()) {
            flow(store, 12);
            put(store, 1, "the last");
            killed = killedCopy();
        }
        List<Path> segments = StoreFiles.segments(killed);
        assertThat(segments.get(segments.size() - 1))
                .as("a spare")
                .content(StandardCharsets.ISO_8859_1)
                .contains("vvvv");

        assertThat(findings(killed)).isEmpty();
        assertThat(keysAfterOpening(killed)).containsExactly(1L);
    }

    @Test
    void damageInAReusedFileIsStillFound() throws IOException {
        Path killed;
        Path torn;
        try (JournalStore store = open()) {
            flow(store, 12);
            put(store, 1, "confirmed");
            put(store, 2, "the last");
            killed = killedCopy();
            torn = killedCopy();
        }

        StoreFiles.damage(torn, "the last");
        assertThat(findings(torn)).singleElement().asString().contains("cut short by a crash");
        StoreFiles.damage(killed, "confirmed");
        assertThatThrownBy(() -> open(killed)).hasMessageContaining("is damaged");
    }

    @Test
    void aSnapshotCanBeCopiedHoweverFarTheStoreHasMovedOn() throws IOException {
        Path copy = root.resolve("copy");
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (JournalStore store = open()) {
            flow(store, 3);
            put(store, 1, "before");
            put(store, 2, "acknowledged");
            store.noteDelete(2).join();
            Snapshot snapshot = store.snapshot(released).join();
            store.append(new Change().delete(1)).join();
            put(store, 3, "after");
            flow(store, 12);

            NewStore.copied(copy, SnapshotSource.in(directory), snapshot, bytes -> {});

            released.complete(null);
            await().until(() -> StoreFiles.segments(directory).size() <= 7);
            assertThatThrownBy(() ->
                            NewStore.copied(root.resolve("late"), SnapshotSource.in(directory), snapshot, bytes -> {}))
                    .isInstanceOf(NoSuchFileException.class);
        }
        assertThat(root.resolve("late")).doesNotExist();
        assertThat(keysAfterOpening(copy)).containsExactly(1L);
        assertThat(keysAfterOpening(directory)).containsExactly(3L);
    }
}
