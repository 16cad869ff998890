package io.lanner.store;

import io.lanner.spi.admin.Snapshot;
import io.lanner.store.file.DirectoryLock;
import io.lanner.store.file.Disk;
import io.lanner.store.file.Manifest;
import io.lanner.store.file.RingFormat;
import io.lanner.store.file.StoreErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A stopped store that is held still so that it can be copied. It changes nothing, not even the version of its format. */
public final class StoppedStore implements AutoCloseable {
    private final DirectoryLock lock;
    private final Snapshot snapshot;

    private StoppedStore(DirectoryLock lock, Snapshot snapshot) {
        this.lock = lock;
        this.snapshot = snapshot;
    }

    public static StoppedStore hold(Path directory) {
        try {
            Manifest.refuseNewerFormat(directory);
            DirectoryLock lock = DirectoryLock.forReading(directory);
            try {
                return new StoppedStore(lock, describe(directory));
            } catch (IOException | RuntimeException e) {
                lock.close();
                throw e;
            }
        } catch (IOException e) {
            throw StoreErrors.cannotRead(directory, e);
        }
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public void close() {
        lock.close();
    }

    private static Snapshot describe(Path directory) throws IOException {
        Recovery recovery = Recovery.check(new Disk(directory));
        Snapshot sealed = recovery.manifest().snapshot();
        Map<String, byte[]> contents = new HashMap<>(sealed.contents());
        Path unsynced = directory.resolve(RingFormat.FILE);
        if (Files.exists(unsynced)) {
            contents.put(RingFormat.FILE, Files.readAllBytes(unsynced));
        }
        return new Snapshot(sealed.beginnings(), contents);
    }
}
