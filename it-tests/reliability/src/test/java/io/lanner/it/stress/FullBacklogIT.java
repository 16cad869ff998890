package io.lanner.it.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a real server with a small heap accepts, it can open again and drain in the same heap. */
@DisabledOnOs(OS.WINDOWS)
class FullBacklogIT {
    @Test
    void aBacklogIsRefusedBeforeTheHeapEndsAndIsDrainedAfterAKill(@TempDir Path directory) throws Exception {
        try (Server server = new Server(directory, "64m");
                Trial trial = new Trial(server)) {
            assertThat(MemoryNeighbours.fullBacklog(trial)).matches("refused after \\d{6,}; killed and drained");
        }
    }
}
