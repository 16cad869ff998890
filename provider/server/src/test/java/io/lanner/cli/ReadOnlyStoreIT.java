package io.lanner.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanner.Lanner;
import io.lanner.api.Access;
import io.lanner.api.Message;
import io.lanner.api.QueueManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Reads a store that a child process mounts read-only, in a namespace of its own. */
class ReadOnlyStoreIT {
    private static final String MOUNT = "mount --bind \"$0\" \"$0\" && mount -o remount,bind,ro \"$0\" && exec \"$@\"";

    @TempDir
    Path root;

    @Test
    void aStoppedStoreIsReadAndARunningOneIsRefused() throws Exception {
        Path data = Files.createDirectories(root.resolve("data"));
        assumeTrue(OS.LINUX.isCurrentOs() && readOnly(data, "true").exitCode() == 0, "This user may not mount.");

        try (QueueManager manager = Lanner.connect("embedded:" + data + "?autoCreate=true")) {
            manager.open("orders", Access.SEND).send(Message.of("kept"));
            assertThat(runCommands(data).err()).contains("in use by another process");
        }
        Result result = runCommands(data);

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(root.resolve("export.jsonl")).content().contains("kept");
        for (String copy : List.of("saved", "backup")) {
            try (QueueManager manager = Lanner.connect("embedded:" + root.resolve(copy))) {
                assertThat(manager.refresh("orders").messages()).isEqualTo(1);
            }
        }
    }

    private static Result runCommands(Path data) throws IOException, InterruptedException {
        return readOnly(
                data,
                Result.JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                Commands.class.getName(),
                data.toString());
    }

    private static Result readOnly(Path data, String... command) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of("env", "unshare", "-rm", "sh", "-c", MOUNT, data.toString()));
        line.addAll(List.of(command));
        return Result.of(line);
    }

    static final class Commands {
        private Commands() {}

        public static void main(String[] arguments) {
            Path data = Path.of(arguments[0]);
            assertThat(Files.isWritable(data)).isFalse();
            run(data, "store", "check");
            run(data, "store", "export", data.resolveSibling("export.jsonl").toString());
            run(data, "store", "salvage", data.resolveSibling("saved").toString());
            run(data, "backup", data.resolveSibling("backup").toString());
        }

        private static void run(Path data, String... words) {
            Result result = Result.inThisJvm(data, words);
            assertThat(result.exitCode()).as(result.err()).isZero();
        }
    }
}
