package io.lanner.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * The reserve on a copy-on-write file system. There every write takes new space, and one through a mapping faults if there is
 * none. So the free space is looked at before each write, and the reserve is a file that is deleted when its space is needed.
 */
final class ReserveFile implements FreeSpace {
    /** Is never counted on. The manifest and the file system's own records need space too. */
    static final int HEADROOM_BYTES = 4 << 20;

    private static final String NAME = "reserve";
    private static final int BLOCK_BYTES = 64 << 10;

    private final Disk disk;
    private final Housekeeper housekeeper;
    private final Path file;
    private final long fullBytes;
    private long heldBytes;

    ReserveFile(Disk disk, Sizing sizing, Housekeeper housekeeper) {
        this.disk = disk;
        this.housekeeper = housekeeper;
        this.file = disk.directory.resolve(NAME);
        this.fullBytes = sizing.reserveBytes() + HEADROOM_BYTES;
        this.heldBytes = file.toFile().length();
    }

    /** Makes room for a start's own writes. */
    static void releaseIfDiskIsFull(Disk disk) throws IOException {
        Path file = disk.directory.resolve(NAME);
        if (Files.exists(file) && disk.usableBytes() < HEADROOM_BYTES) {
            release(disk);
        }
    }

    @Override
    public boolean hasBesidesReserve(long bytes) throws IOException {
        long lacking = Math.max(0, fullBytes - heldBytes);
        return isFree(bytes + lacking) && (lacking == 0 || fill());
    }

    @Override
    public boolean has(long bytes, long leaving) throws IOException {
        if (!isFree(bytes + Math.max(0, leaving - heldBytes)) && heldBytes > 0) {
            release(disk);
            heldBytes = 0;
        }
        return isFree(bytes + Math.max(0, leaving - heldBytes));
    }

    private boolean isFree(long bytes) throws IOException {
        if (disk.usableBytes() >= bytes + HEADROOM_BYTES) {
            return true;
        }
        housekeeper.awaitDeletions();
        disk.settleFreeSpace();
        return disk.usableBytes() >= bytes + HEADROOM_BYTES;
    }

    private static void release(Disk disk) throws IOException {
        Files.deleteIfExists(disk.directory.resolve(NAME));
        disk.settleFreeSpace();
    }

    /** Writes random bytes, since zeros take no space where files are compressed. */
    private boolean fill() {
        SplittableRandom random = new SplittableRandom();
        byte[] block = new byte[BLOCK_BYTES];
        try {
            try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
                for (long written = heldBytes; written < fullBytes; written += BLOCK_BYTES) {
                    random.nextBytes(block);
                    out.write(block);
                }
            }
            disk.sync(file);
            return true;
        } catch (IOException noRoom) {
            return false;
        } finally {
            heldBytes = file.toFile().length();
        }
    }
}
