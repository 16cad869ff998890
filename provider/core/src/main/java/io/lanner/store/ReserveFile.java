package io.lanner.store;

import io.lanner.store.file.Disk;
import io.lanner.store.file.FileUnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * The reserve on a copy-on-write file system. There every write takes new space, and one through a mapping faults if there is
 * none. So the free space is looked at before each write, and new data leaves the reserve free. Since another program can
 * take that, a file holds as much again, and is deleted when its space is needed.
 */
final class ReserveFile implements FreeSpace {
    /** Is never counted on. The manifest and the file system's own records need space too. */
    static final int HEADROOM_BYTES = 4 << 20;

    private static final int STEP_BYTES = 1 << 20;
    private static final String NAME = "reserve";
    private static final long TRIAL_LIFE_NS = TimeUnit.SECONDS.toNanos(1);

    /**
     * What a trial write has shown. Btrfs reports the space of a deleted file only half a minute later, but hands it out at once.
     *
     * @param endsAt how much the writer will have written when the space that was found, but not reported, is used up
     * @param foundAll whether there may be more than it asked for
     */
    private record Trial(long atNs, long deletions, long endsAt, boolean foundAll) {
        boolean isFresh() {
            return System.nanoTime() - atNs < TRIAL_LIFE_NS;
        }
    }

    private final Disk disk;
    private final SegmentPool segmentPool;
    private final FrameWriter writer;
    private final Path file;
    private final long reserveBytes;
    private long heldBytes;
    private Trial trial = new Trial(System.nanoTime(), 0, 0, true);

    ReserveFile(Disk disk, SegmentSizing sizing, SegmentPool segmentPool, FrameWriter writer) {
        this.disk = disk;
        this.segmentPool = segmentPool;
        this.writer = writer;
        this.file = disk.directory().resolve(NAME);
        this.reserveBytes = sizing.reserveBytes();
        this.heldBytes = file.toFile().length();
    }

    /** Makes room for a start's own writes. */
    static void releaseIfDiskIsFull(Disk disk) throws IOException {
        Path file = disk.directory().resolve(NAME);
        if (Files.exists(file) && disk.usableBytes() < HEADROOM_BYTES) {
            Files.delete(file);
        }
    }

    @Override
    public boolean hasBesidesReserve(long bytes, long prepaid) throws IOException {
        long wanted = wantedBytes(prepaid);
        if (heldBytes > wanted + reserveBytes) {
            disk.truncate(file, wanted);
            heldBytes = wanted;
        }
        long lacking = Math.max(0, wanted - heldBytes);
        if (roomBesidesReserve(prepaid) < bytes) {
            segmentPool.awaitDeletions();
            if (roomBesidesReserve(prepaid) < bytes) {
                return false;
            }
        }
        if (lacking > 0) {
            heldBytes += disk.appendRandomBytes(file, lacking);
            try {
                disk.sync(file);
            } catch (FileUnavailableException e) {
                throw e;
            } catch (IOException noRoom) {
                return false;
            }
        }
        return heldBytes >= wanted;
    }

    @Override
    public boolean has(long bytes, long leaving) throws IOException {
        long needed = bytes + leaving + HEADROOM_BYTES;
        if (isFree(needed)) {
            return true;
        }
        long deletions = segmentPool.awaitDeletions();
        if (trial.foundAll() || !trial.isFresh() || trial.deletions() != deletions) {
            tryToWrite(needed, deletions);
        }
        if (!isFree(needed) && disk.access(() -> Files.deleteIfExists(file))) {
            heldBytes = 0;
            tryToWrite(needed, deletions);
        }
        return isFree(needed);
    }

    @Override
    public long roomBesidesReserve(long prepaid) throws IOException {
        long lacking = Math.max(0, wantedBytes(prepaid) - heldBytes);
        return disk.usableBytes() - reserveBytes - prepaid - lacking - HEADROOM_BYTES;
    }

    @Override
    public long room(long inSegments) throws IOException {
        return disk.usableBytes() + heldBytes - HEADROOM_BYTES - writer.batchBytes();
    }

    /** Returns what the file should hold. It grows in steps, since each takes a sync. */
    private long wantedBytes(long prepaid) {
        return reserveBytes + HEADROOM_BYTES + prepaid / STEP_BYTES * STEP_BYTES;
    }

    private boolean isFree(long bytes) throws IOException {
        return disk.usableBytes() >= bytes || (trial.isFresh() && writer.syncedBytes() + bytes <= trial.endsAt());
    }

    private void tryToWrite(long needed, long deletions) throws IOException {
        long wanted = needed + reserveBytes;
        long found = disk.writableBytes(wanted);
        // A report that is up to date is the better guide, since it shows what others take.
        long endsAt = found > disk.usableBytes() ? writer.syncedBytes() + found : 0;
        trial = new Trial(System.nanoTime(), deletions, endsAt, found >= wanted);
    }
}
