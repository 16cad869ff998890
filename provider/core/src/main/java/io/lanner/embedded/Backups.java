package io.lanner.embedded;

import io.lanner.config.SettingsFile;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.NewStore;
import io.lanner.store.SnapshotSource;
import io.lanner.store.StoppedStore;
import io.lanner.store.file.Directories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Copies a data directory's store and settings file to a directory that has no store. Public for the command line, not for applications. */
public final class Backups {
    /**
     * What was copied.
     *
     * @param damage what is wrong with the original, which is nothing if the copy has all of it
     * @param losses what the copy lacks because of that
     */
    public record Outcome(long bytes, List<String> damage, List<String> losses) {}

    private Backups() {}

    /**
     * Copies a running queue manager. If records have been damaged, the copy is salvaged, so that it costs only those.
     *
     * @param progress is given the total, and returns what hears of each further run of bytes
     */
    public static Outcome ofRunning(
            Path directory, Snapshot snapshot, Path target, Function<Long, LongConsumer> progress) throws IOException {
        List<String> damage = new ArrayList<>();
        List<String> losses = new ArrayList<>();
        Path store = DataDirectory.storeIn(directory);
        NewStore.copied(
                DataDirectory.storeIn(target),
                SnapshotSource.in(store),
                snapshot,
                progress.apply(snapshot.bytes()),
                copy -> {
                    // The copy is a store like any other, and so needs a data directory around it.
                    Path around = copy.resolveSibling(copy.getFileName() + "-data");
                    try {
                        Directories.createPrivate(around);
                        Directories.move(copy, DataDirectory.storeIn(around));
                        Maintenance.Report report = Maintenance.salvage(around, target);
                        report.damage()
                                .forEach(line -> damage.add(line.replace(
                                        DataDirectory.storeIn(around).toString(), store.toString())));
                        losses.addAll(report.losses());
                    } finally {
                        Directories.delete(around);
                    }
                });
        SettingsFile.copy(directory, target);
        return new Outcome(snapshot.bytes(), damage, losses);
    }

    /** Copies a stopped queue manager, and writes nothing to its directory. A damaged store is refused, as at a start. */
    public static Outcome ofStopped(Path directory, Path target, Function<Long, LongConsumer> progress)
            throws IOException {
        try (StoppedStore store = StoppedStore.hold(DataDirectory.storeIn(directory))) {
            return ofRunning(directory, store.snapshot(), target, progress);
        }
    }
}
