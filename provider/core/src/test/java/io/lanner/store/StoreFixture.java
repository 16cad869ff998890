package io.lanner.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.log.LogReader;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the store's tests share: a directory, and small segments so that they roll soon. */
abstract class StoreFixture {
    private static final int VALUE_BYTES = 10_000;
    private static final int KEYS_PER_SEGMENT = JournalStore.MIN_SEGMENT_BYTES / VALUE_BYTES;

    private long nextKey = 100;

    @TempDir
    Path root;

    Path directory;

    @BeforeEach
    void nameTheDirectory() {
        directory = root.resolve("store");
    }

    JournalStore open() {
        return open(directory);
    }

    static JournalStore open(Path path) {
        return JournalStore.open(path, JournalStore.MIN_SEGMENT_BYTES);
    }

    Path killedCopy() throws IOException {
        return StoreFiles.killedCopy(directory, Files.createTempDirectory(root, "killed"));
    }

    static void put(Log log, long key, String text) {
        log.append(new Change().put(key, text.getBytes(UTF_8))).join();
    }

    /** Returns every live record. */
    static Map<Long, ByteBuffer> contents(LogReader log) {
        Map<Long, ByteBuffer> contents = new LinkedHashMap<>();
        log.replay((key, beginning) -> contents.put(key, ByteBuffer.wrap(log.read(key))));
        return contents;
    }

    static Set<Long> keysAfterOpening(Path path) {
        try (JournalStore store = open(path)) {
            return contents(store).keySet();
        }
    }

    /** Puts and deletes as much as fills some segments. */
    void flow(Log log, int segments) {
        for (int left = segments * KEYS_PER_SEGMENT; left > 0; left--) {
            log.append(new Change()
                            .delete(nextKey)
                            .put(++nextKey, "v".repeat(VALUE_BYTES).getBytes(UTF_8)))
                    .join();
        }
        log.append(new Change().delete(nextKey)).join();
    }

    static List<String> findings(Path store) {
        List<String> found = new ArrayList<>();
        scan(store, found).close();
        return found;
    }

    static SalvageScan scan(Path store, List<String> found) {
        return SalvageScan.of(store, new SalvageScan.Findings() {
            @Override
            public void damage(String description) {
                found.add(description);
            }

            @Override
            public void lost(long key, byte[] beginning) {
                found.add("lost " + key);
            }

            @Override
            public void remark(String description) {
                found.add(description);
            }
        });
    }
}
