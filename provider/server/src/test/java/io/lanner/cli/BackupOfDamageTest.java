package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import io.lanner.api.ReceivedMessage;
import io.lanner.cli.support.PrintingCommand;
import io.lanner.testing.Queues;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backs up a running queue manager in which one message has been damaged. */
class BackupOfDamageTest {
    @TempDir
    Path root;

    private Path data;
    private Path copy;
    private Path damaged;
    private QueueManager manager;

    @BeforeEach
    void damageOne() throws IOException {
        data = root.resolve("data");
        copy = root.resolve("copy");
        manager = Lanner.connect("embedded:" + data + "?autoCreate=true");
        manager.open("orders", Access.SEND).send(Message.of("before"));
        manager.open("parked", Access.SEND).send(Message.of("spoilt"));
        manager.open("orders", Access.SEND).send(Message.of("after"));
        damaged = StoreFiles.damage(data.resolve("store"), "spoilt");
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    @Test
    void theCopyHasAllButThatMessageAndTheCommandFails() {
        Result result = Result.inThisJvm(data, "backup", copy.toString());

        assertThat(result.exitCode()).isEqualTo(PrintingCommand.REFUSED);
        assertThat(result.out()).contains(damaged.toString(), "sent to 'parked'", "is lost");
        assertThat(copy).isDirectoryNotContaining("glob:**/unfinished*");
        assertThat(texts("orders")).containsExactly("before", "after");
        assertThat(texts("parked")).isEmpty();
    }

    @Test
    void onceItIsPurgedTheBackupSucceeds() {
        manager.open("parked", Access.RECEIVE).purge();

        assertThat(Result.inThisJvm(data, "backup", copy.toString()).exitCode()).isZero();
        assertThat(texts("orders")).containsExactly("before", "after");
    }

    @Test
    void aStoppedOneIsRefusedAsAtAStart() {
        manager.close();

        assertThat(Result.inThisJvm(data, "backup", copy.toString()).err())
                .contains(damaged.toString(), "store salvage");
        assertThat(copy).doesNotExist();
    }

    private List<String> texts(String queue) {
        try (QueueManager restored = Lanner.connect("embedded:" + copy)) {
            return Queues.drain(restored, queue).stream()
                    .map(ReceivedMessage::text)
                    .toList();
        }
    }
}
