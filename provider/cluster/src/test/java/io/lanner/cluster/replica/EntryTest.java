package io.lanner.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.config.MemberAddress;
import io.lanner.log.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.junit.jupiter.api.Test;

/** Batches as entries of the replicated log. */
class EntryTest {
    private static final int MIB = 1 << 20;

    private final List<ByteString> entries = new ArrayList<>();
    private final EntryWriter writer = new EntryWriter(7, entries::add);
    private final EntryReader reader = new EntryReader();

    @Test
    void batchesOfAnySizeComeBackWholeFromEntriesOfAtMostAMib() throws IOException {
        Random random = new Random(1);
        int room = EntryWriter.MAX_BYTES - EntryWriter.HEADER_BYTES;
        // Every way in which a step's header can meet the end of an entry, and then sizes at random.
        IntStream edges = IntStream.rangeClosed(room - 26, room + 1);
        for (int length : IntStream.concat(edges, random.ints(20, 0, 4 * MIB)).toArray()) {
            byte[] value = new byte[length];
            random.nextBytes(value);
            Change batch = new Change()
                    .put(1, value)
                    .delete(2)
                    .put(3, new byte[] {4}, new byte[] {5})
                    .put(6, new byte[0]);

            List<Change.Step> steps = readAll(write(batch)).steps();

            assertThat(entries).allMatch(entry -> entry.size() < MIB && EntryWriter.termOf(entry) == 7);
            assertThat(steps).extracting(Change.Step::key).containsExactly(1L, 2L, 3L, 6L);
            assertThat(Arrays.equals(steps.get(0).pieces().get(0), value))
                    .as("%d bytes", length)
                    .isTrue();
            assertThat(steps.get(1).isDelete()).isTrue();
            assertThat(steps.get(2).pieces()).containsExactly(new byte[] {4, 5});
            assertThat(steps.get(3).pieces()).containsExactly(new byte[0]);
        }
    }

    @Test
    void aBatchWithoutItsLastEntryNeverHappened() throws IOException {
        List<ByteString> log = new ArrayList<>(
                write(new Change().delete(1).put(2, new byte[3 * MIB])).subList(0, 2));
        log.addAll(write(new Change().delete(3)));

        assertThat(readAll(log).steps()).extracting(Change.Step::key).containsExactly(3L);
    }

    @Test
    void aBarrierMayComeInTheMiddleOfABatch() throws IOException {
        List<ByteString> log = new ArrayList<>(write(new Change().put(1, new byte[2 * MIB])));
        log.add(1, EntryWriter.barrier());

        assertThat(readAll(log).steps()).extracting(Change.Step::length).containsExactly(2L * MIB);
    }

    @Test
    void entriesKeepTheirBytes() throws IOException {
        assertThat(write(new Change().put(1, new byte[] {4, 5}).delete(2)))
                .containsExactly(
                        bytes("01 03 0000000000000007 0000000000000001 00000002 0405 0000000000000002 ffffffff"));
        assertThat(write(new Change().put(1, new byte[2 * MIB])))
                .extracting(entry -> entry.substring(0, 2))
                .containsExactly(bytes("01 01"), bytes("01 00"), bytes("01 02"));
        assertThat(EntryWriter.barrier()).isEqualTo(bytes("01 04 0000000000000000"));
    }

    @Test
    void theAppliedPositionKeepsItsBytes() {
        AppliedPosition position =
                new AppliedPosition(new UUID(1, 2), "shop", MemberAddress.parseAll("a@h:9"), TermIndex.valueOf(3, 4));

        assertThat(ByteString.copyFrom(position.encode()))
                .isEqualTo(bytes("01 00000000000000010000000000000002 0a0000000473686f70 0a000000056140683a39"
                        + " 0000000000000003 0000000000000004"));
        assertThat(AppliedPosition.decode(position.encode())).isEqualTo(position);
    }

    @Test
    void aNewerFormatIsRefused() {
        ByteString newer =
                ByteString.copyFrom(new byte[] {2}).concat(EntryWriter.barrier().substring(1));

        assertThatThrownBy(() -> reader.read(newer)).hasMessageContainingAll("format version 2", "Upgrade");
    }

    private static ByteString bytes(String hex) {
        return ByteString.copyFrom(HexFormat.of().parseHex(hex.replace(" ", "")));
    }

    private List<ByteString> write(Change batch) throws IOException {
        entries.clear();
        writer.add(batch);
        writer.endBatch();
        return List.copyOf(entries);
    }

    /** Returns what the last entry completes, and checks that none before it does anything. */
    private Change readAll(List<ByteString> log) throws IOException {
        for (ByteString entry : log.subList(0, log.size() - 1)) {
            assertThat(reader.read(entry).steps()).isEmpty();
            assertThat(reader.isBetweenBatches()).isFalse();
        }
        return reader.read(log.get(log.size() - 1));
    }
}
