package io.lanner.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.cluster.raft.RaftLogFile;
import io.lanner.cluster.replica.Replica;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.DataDirectory;
import io.lanner.embedded.Maintenance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code format-1-member.zip} is the store and the log of a follower that was killed. Its store has the order "stored",
 * and only its log has "logged" and "last".
 */
class StoredMemberTest extends ClusterFixture {
    private Path data;
    private Path log;

    @BeforeEach
    void unpack() throws IOException {
        data = root.resolve("member");
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("/format-1-member.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = data.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
                log = entry.getName().contains("log_") ? file : log;
            }
        }
    }

    @Test
    void itIsDetachedWithAllThatItsLogHas() throws Exception {
        assertThat(Maintenance.read(data, item -> {}).messages()).isEqualTo(1);

        assertThat(detachAndBrowse(data)).containsExactly("stored", "logged", "last");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLastEntryOfWhichACrashKeptEitherHalfIsDropped(boolean keptBeginning) throws Exception {
        List<LogEntryProto> entries = RaftLogFile.at(log).orElseThrow().entries();
        LogEntryProto torn = entries.stream()
                .filter(entry -> textOf(entry).contains("last"))
                .findAny()
                .orElseThrow();
        int start = Files.readString(log, ISO_8859_1).indexOf(textOf(torn));
        int middle = start + torn.getSerializedSize() / 2;
        zero(start + torn.getSerializedSize() + Integer.BYTES, (int) Files.size(log));
        if (keptBeginning) {
            zero(middle, (int) Files.size(log));
        } else {
            // Its length, which comes before it, takes two bytes.
            zero(start - 2, middle);
        }

        assertThat(detachAndBrowse(data)).containsExactly("stored", "logged");
    }

    @Test
    void aBadEntryThatOthersFollowIsNotTakenForATear() throws Exception {
        int body = Files.readString(log, ISO_8859_1).indexOf("logged");
        zero(body, body + 1);

        assertThatThrownBy(() -> Cluster.detach(data)).hasMessageContainingAll("Cannot use the log", "checksum");
    }

    @Test
    void aStoreThatIsOlderThanItsLogIsRefused() throws Exception {
        RaftLogFile file = RaftLogFile.at(log).orElseThrow();
        LogEntryProto later = file.entries().stream()
                .filter(entry -> textOf(entry).contains("last"))
                .findAny()
                .orElseThrow();
        String bytes = Files.readString(log, ISO_8859_1);
        Files.writeString(
                log.resolveSibling("log_inprogress_" + later.getIndex()),
                "RaftLog1" + bytes.substring(bytes.indexOf(textOf(later)) - 2),
                ISO_8859_1);
        Files.delete(log);

        assertThatThrownBy(() -> Cluster.detach(data)).hasMessageContaining("the store is older than the log");
    }

    @Test
    void withoutItsLogItDoesNotStart() throws Exception {
        RunningCluster cluster = cluster("shop");
        Path c = cluster.layout.data("c");
        Files.move(DataDirectory.storeIn(data), DataDirectory.storeIn(c));
        Files.createDirectory(DataDirectory.clusterIn(c));
        try (Replica replica = Replica.open(DataDirectory.storeIn(c))) {
            String members = "cluster=" + MemberAddress.join(replica.stored().members());
            Path settings = c.resolve("lanner.properties");
            Files.writeString(settings, Files.readString(settings).replaceFirst("cluster=.*", members));
        }

        assertThatThrownBy(() -> cluster.start("c")).hasMessageContainingAll("Cannot use the log", "it is missing");
    }

    private static String textOf(LogEntryProto entry) {
        return entry.toByteString().toString(ISO_8859_1);
    }

    private void zero(int from, int to) throws IOException {
        byte[] bytes = Files.readAllBytes(log);
        Arrays.fill(bytes, from, to, (byte) 0);
        Files.write(log, bytes);
    }
}
