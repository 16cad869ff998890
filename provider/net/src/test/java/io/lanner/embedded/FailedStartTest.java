package io.lanner.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.Lanner;
import io.lanner.api.QueueManager;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.store.JournalStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A start that fails keeps no log open. */
class FailedStartTest {
    /** Each is right by itself, but no URL can have this name as its host. So the start fails before anything is bound. */
    private static final Map<String, String> NO_SITE = Map.of("name", "my host", "srmp", "0.0.0.0:0");

    @TempDir
    Path directory;

    @Test
    void itsDirectoryCanBeOpenedAgain() {
        assertThatThrownBy(() -> Lanner.embedded(directory).settings(NO_SITE).start())
                .hasMessageContaining("An address for SRMP is");

        try (QueueManager manager = Lanner.connect("embedded:" + directory)) {
            assertThat(manager.info().bytes()).isZero();
        }
    }

    @Test
    void aLogThatItWasGivenIsClosed() {
        Settings settings = Settings.read(directory, Map.of(), List.of(NO_SITE));
        try (Log log = JournalStore.open(DataDirectory.storeIn(directory), JournalStore.MIN_SEGMENT_BYTES)) {
            assertThatThrownBy(() -> RunningManager.on(log, settings, "a"))
                    .hasMessageContaining("An address for SRMP is");

            assertThatThrownBy(() -> log.append(new Change()).join()).hasMessageContaining("The store is closed.");
        }
    }
}
