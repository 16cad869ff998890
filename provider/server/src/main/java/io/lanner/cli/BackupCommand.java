package io.lanner.cli;

import io.lanner.client.Operator;
import io.lanner.embedded.Maintenance;
import io.lanner.spi.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code backup}. */
@Command(
        name = "backup",
        description = "Copies a queue manager, running or stopped, as it is at one moment, and checks the copy.",
        footer = {
            "%nThe copy is a data directory. To restore it, stop the queue manager and put the copy in its place.",
            "Example: lanner.jar backup --data data /backups/monday"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BackupCommand extends PrintingCommand {
    @Mixin
    private DataOption data;

    @Parameters(index = "0", paramLabel = "NEW_DIR", description = "A directory that has no store yet.")
    private Path copy;

    @Override
    public Integer call() throws IOException {
        try (Target target = Target.in(Target.existing(data.directory))) {
            Snapshot snapshot = new Operator(target.manager()).snapshot();
            long bytes = snapshot.bytes();
            Progress progress = progress(done -> "Copied " + done / 1024 + " of " + bytes / 1024 + " KB.");
            Maintenance.backUp(data.directory, snapshot, copy, progress::add);
            print(
                    "Copied " + Math.max(1, bytes / 1024) + " KB to " + copy + ".",
                    Map.of("backup", copy.toString(), "bytes", bytes));
        }
        return 0;
    }
}
