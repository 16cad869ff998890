package io.lanner.store;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.log.Log;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.file.DamageException;
import io.lanner.store.file.Directories;
import io.lanner.store.file.Disk;
import io.lanner.store.file.StoreErrors;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;

/** Makes a store under another name, and gives it its own only once it is complete. */
public final class NewStore {
    /** Writes a new store's first records. */
    public interface Filler {
        void fill(Log log) throws IOException;
    }

    /** Makes the store from a copy that has damaged records. */
    public interface Salvager {
        void salvage(Path copy) throws IOException;
    }

    private interface Maker {
        /** Tells whether what it made is to become the store. */
        boolean make(Disk disk) throws IOException;
    }

    private NewStore() {}

    public static void filled(Path directory, Filler filler) throws IOException {
        make(directory, disk -> {
            try (JournalStore store = JournalStore.open(disk, JournalStore.DEFAULT_SEGMENT_BYTES)) {
                filler.fill(store);
            }
            return true;
        });
    }

    /** Copies a snapshot of a store, and tells of each file's bytes as it is done. */
    public static void copied(Path directory, SnapshotSource source, Snapshot snapshot, LongConsumer progress)
            throws IOException {
        copied(directory, source, snapshot, progress, copy -> Recovery.check(new Disk(copy)));
    }

    /** Does the same, but leaves a copy to the salvager if it has damage that costs only single records. */
    public static void copied(
            Path directory, SnapshotSource source, Snapshot snapshot, LongConsumer progress, Salvager salvager)
            throws IOException {
        make(directory, disk -> {
            disk.createPrivateDirectory();
            for (Map.Entry<String, Long> file : snapshot.beginnings().entrySet()) {
                Path copy = disk.directory().resolve(file.getKey());
                copyBeginning(source, file.getKey(), file.getValue(), copy);
                disk.sync(copy);
                progress.accept(file.getValue());
            }
            for (Map.Entry<String, byte[]> file : snapshot.contents().entrySet()) {
                disk.sync(Files.write(disk.directory().resolve(file.getKey()), file.getValue()));
            }
            disk.syncDirectory();
            return isWhole(disk, salvager);
        });
    }

    private static void make(Path directory, Maker maker) throws IOException {
        if (Files.exists(directory)) {
            throw StoreErrors.exists(directory);
        }
        Path parent = requireNonNull(directory.toAbsolutePath().getParent());
        Path unfinished = parent.resolve("unfinished-" + UUID.randomUUID());
        try {
            if (maker.make(new Disk(unfinished))) {
                Directories.move(unfinished, directory);
            }
        } finally {
            Directories.delete(unfinished);
        }
    }

    private static void copyBeginning(SnapshotSource source, String file, long bytes, Path to) throws IOException {
        try (FileOutputStream out = new FileOutputStream(to.toFile())) {
            for (long copied = 0; copied < bytes; copied += SnapshotSource.MAX_BYTES) {
                out.write(source.read(file, copied, (int) Math.min(SnapshotSource.MAX_BYTES, bytes - copied)));
            }
        }
    }

    /** The source may be damaged, or its queue manager may have restarted and reused a file meanwhile. */
    private static boolean isWhole(Disk disk, Salvager salvager) throws IOException {
        try {
            if (Recovery.locatedDamage(disk).isEmpty()) {
                return true;
            }
            salvager.salvage(disk.directory());
            return false;
        } catch (DamageException e) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because(
                    "The copy is not whole, and was not kept: " + e.finding()
                            + ". If the queue manager restarted meanwhile, try again. Otherwise its store is damaged.");
        }
    }
}
