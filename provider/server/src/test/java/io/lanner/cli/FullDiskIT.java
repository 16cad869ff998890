package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.ErrorCode;
import io.lanner.api.Message;
import io.lanner.api.MessageQueue;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueManager;
import io.lanner.api.Read;
import io.lanner.api.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Fills a real file system, which a child process mounts in a namespace of its own. */
class FullDiskIT {
    private static final String MOUNT = "mount -t tmpfs -o size=64m lanner \"$0\" && exec \"$@\"";

    @TempDir
    Path directory;

    @Test
    void theProcessLivesAndAFullStoreIsDrainedAndFilledAgain() throws Exception {
        assumeTrue(OS.LINUX.isCurrentOs() && onSmallDisk("true").exitCode() == 0, "This user may not mount a tmpfs.");

        Result result = onSmallDisk(
                Result.JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                Filler.class.getName(),
                directory.toString());

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.out()).isEqualTo("done");
    }

    private Result onSmallDisk(String... command) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of("env", "unshare", "-rm", "sh", "-c", MOUNT, directory.toString()));
        line.addAll(List.of(command));
        return Result.of(line);
    }

    static final class Filler {
        private static final String PADDING = " ".repeat(10_000);

        private Filler() {}

        public static void main(String[] arguments) throws IOException {
            Path disk = Path.of(arguments[0]);
            String url = "embedded:" + disk.resolve("data") + "?autoCreate=true";
            int sent;
            try (QueueManager manager = Lanner.connect(url)) {
                drain(manager, fill(manager));

                // Another program takes what is left, to the last byte.
                Path neighbour = disk.resolve("neighbour");
                assertThatThrownBy(() -> Files.write(neighbour, new byte[64 << 20]))
                        .isInstanceOf(IOException.class);
                drain(manager, fill(manager));
                Files.delete(neighbour);

                sent = fill(manager);
                assertThat(sent).isGreaterThan(2_000);
            }
            for (int restarts = 0; restarts < 5; restarts++) {
                Lanner.connect(url).close();
            }
            try (QueueManager manager = Lanner.connect(url)) {
                drain(manager, sent);
                assertThat(fill(manager)).isGreaterThan(2_000);
            }
            System.out.println("done");
        }

        private static int fill(QueueManager manager) {
            MessageQueue queue = manager.open("orders", Access.SEND);
            for (int sent = 0; ; sent++) {
                try {
                    queue.send(Message.of(sent + PADDING));
                } catch (MessageQueueException refusal) {
                    assertThat(refusal.errorCode())
                            .as(refusal.getMessage())
                            .isEqualTo(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES);
                    return sent;
                }
            }
        }

        private static void drain(QueueManager manager, int count) {
            MessageQueue queue = manager.open("orders", Access.RECEIVE);
            for (int number = 0; number < count; number++) {
                Read read = Read.receive().in(Transaction.SINGLE_MESSAGE).within(Duration.ZERO);
                assertThat(queue.read(read).orElseThrow().text()).isEqualTo(number + PADDING);
            }
            assertThat(queue.peek(Duration.ZERO)).isEmpty();
        }
    }
}
