package io.lanner.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.log.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The bytes that a store writes. A change to any of them needs a new format version. */
class StoreBytesTest extends StoreFixture {
    private static final HexFormat HEX = HexFormat.of();

    /** It lists no segments, and fixes the salt that a new store would draw at random. */
    private static final String EMPTY_MANIFEST =
            "4c414e4e45520a00 00000002 00000040 0000000000000001 0123456789abcdef" + "00".repeat(32) + "9776742d";

    private byte[] manifest;

    @BeforeEach
    void writeSomeRecords() throws IOException {
        Files.write(Files.createDirectories(directory).resolve("manifest.0"), bytes(EMPTY_MANIFEST));
        try (JournalStore store = open()) {
            put(store, 1, "one");
            store.append(new Change().delete(1).put(2, new byte[] {7, 8})).join();
            manifest = store.snapshot(completedFuture(null)).join().contents().get("manifest.0");
            store.note(3, 9).join();
        }
    }

    @Test
    void aSegmentHoldsChecksummedFrames() throws IOException {
        assertBeginsWith(Files.readAllBytes(directory.resolve("segment-1.journal")), """
                00000002 00000002 0000000000000001

                0a 00000001 00 0000000000000001 0000001d 46
                03c99f3a 0000000000000001 0000000000000000 0000000000000000 01
                00000034

                0a 00000001 00 0000000000000002 00000031 46
                0346d167 0000000000000002 0000000000000001 0000000000000000 01
                50 0000000000000001 00000003 2a94b2e9 6f6e65
                00000048

                0a 00000001 00 0000000000000003 00000041 46
                9babcd6c 0000000000000003 0000000000000002 0000000000000000 01
                44 0000000000000001 0000000000000001
                50 0000000000000002 00000002 01d5e658 0708
                00000058

                0a 00000001 00 0000000000000004 0000001d 46
                d182a360 0000000000000004 0000000000000003 0000000000000000 01
                00000034

                0a 00000001 00 0000000000000005 00000036 46
                c94105d1 0000000000000005 0000000000000004 0000000000000001 01
                50 0000000000000003 00000008 f49a6946 0000000000000009
                0000004d

                4c414e522d454e44
                """);
    }

    @Test
    void theManifestListsEachSegmentsLength() {
        assertBeginsWith(manifest, """
                4c414e4e45520a00 00000002 0000004c
                0000000000000000 0123456789abcdef 0000000000000001 0000000000000004 0000000000000004 0000000000000000
                0000000000000001 00000118
                bf2e4942
                """);
    }

    @Test
    void theRingHasASlotForEachUnsyncedWrite() throws IOException {
        try (JournalStore store = open()) {
            store.noteDependentDelete(2).join();
            store.noteDelete(3).join();
        }

        assertBeginsWith(Files.readAllBytes(directory.resolve("notes")), """
                00000000 00000000 0000000000000000 0000000000000000 0000000000000000
                b103d323 00000000 0000000000000001 0000000000000003 0000000000000009
                ee165a45 00000001 0000000000000002 0000000000000002 0000000000000000
                c04ac7d0 00000002 0000000000000003 0000000000000003 0000000000000000
                """);
    }

    private static void assertBeginsWith(byte[] file, String hex) {
        byte[] expected = bytes(hex);
        assertThat(HEX.formatHex(Arrays.copyOf(file, expected.length))).isEqualTo(HEX.formatHex(expected));
    }

    private static byte[] bytes(String hex) {
        return HEX.parseHex(hex.replaceAll("\\s", ""));
    }
}
