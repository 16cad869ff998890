package io.lanner.store;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.engine.Log;
import io.lanner.spi.Snapshot;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;

/** Makes a store under another name, and gives it its own only once it is complete. */
public final class NewStore {
    /** Writes a new store's first records. */
    public interface Filler {
        void fill(Log log) throws IOException;
    }

    private interface Maker {
        void make(Disk disk) throws IOException;
    }

    private NewStore() {}

    public static void filled(Path directory, Filler filler) throws IOException {
        make(directory, disk -> {
            try (JournalStore store = JournalStore.open(disk, JournalStore.DEFAULT_SEGMENT_BYTES)) {
                filler.fill(store);
            }
        });
    }

    /** Copies a snapshot of a store, and tells of each file's bytes as it is done. */
    public static void copied(Path directory, Path source, Snapshot snapshot, LongConsumer progress)
            throws IOException {
        make(directory, disk -> {
            disk.createPrivateDirectory();
            for (Map.Entry<String, Long> file : snapshot.beginnings().entrySet()) {
                copyBeginning(source.resolve(file.getKey()), file.getValue(), disk.directory.resolve(file.getKey()));
                progress.accept(file.getValue());
            }
            for (Map.Entry<String, byte[]> file : snapshot.contents().entrySet()) {
                disk.sync(Files.write(disk.directory.resolve(file.getKey()), file.getValue()));
            }
            disk.syncDirectory();
            checkIsWhole(disk);
        });
    }

    private static void make(Path directory, Maker maker) throws IOException {
        if (Files.exists(directory)) {
            throw Faults.exists(directory);
        }
        Path parent = requireNonNull(directory.toAbsolutePath().getParent());
        Path unfinished = parent.resolve("unfinished-" + UUID.randomUUID());
        try {
            maker.make(new Disk(unfinished));
            Files.move(unfinished, directory);
            new Disk(parent).syncDirectory();
        } finally {
            Disk.deleteDirectory(unfinished);
        }
    }

    private static void copyBeginning(Path from, long bytes, Path to) throws IOException {
        try (FileChannel in = FileChannel.open(from);
                FileChannel out = FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long copied = 0, step; copied < bytes; copied += step) {
                step = in.transferTo(copied, bytes - copied, out);
                if (step == 0) {
                    throw Faults.damaged(from, "has been cut short");
                }
            }
            out.force(false);
        }
    }

    /** The source may be damaged, or its queue manager may have restarted and reused a file meanwhile. */
    private static void checkIsWhole(Disk disk) throws IOException {
        try {
            new Recovery(disk).recover();
        } catch (DamageException e) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because(
                    "The copy is not whole, and was not kept: " + e.finding
                            + ". If the queue manager restarted meanwhile, try again. Otherwise its store is damaged.");
        }
    }
}
