package io.lanner.store;

import io.lanner.engine.Change;
import java.io.IOException;

/**
 * Decides what may be written when the disk is short of space, so that whatever frees space can always run. New data leaves the
 * whole reserve. Other changes leave enough to copy one segment forward, since that is how the space that they free comes back.
 * Small ones may then overdraw a little, and the last of it is for deletes. The committer's.
 */
final class Space {
    /** A change may overdraw by this part of what is left to overdraw, so that larger ones leave room for smaller. */
    private static final int OVERDRAFT_SHARE = 64;

    private final FrameWriter writer;
    private final RecordIndex index;
    private final Housekeeper housekeeper;
    private final FreeSpace freeSpace;
    private final int segmentBytes;
    private final long reserveBytes;
    private final long forDeletes;
    private final long maxOverdraft;
    private final long forCopying;

    /** By how much the live data has grown since there was last enough room to copy. */
    private long overdraft;

    Space(Sizing sizing, FrameWriter writer, RecordIndex index, Housekeeper housekeeper, FreeSpace freeSpace) {
        this.writer = writer;
        this.index = index;
        this.housekeeper = housekeeper;
        this.freeSpace = freeSpace;
        this.segmentBytes = sizing.segmentBytes();
        this.reserveBytes = sizing.reserveBytes();
        this.forDeletes = reserveBytes / 32;
        this.maxOverdraft = reserveBytes / 32;
        this.forCopying = reserveBytes / 2;
    }

    /** Tells whether a change leaves all that its kind should. */
    boolean isAmpleFor(Change change) throws IOException {
        long bytes = writer.footprint(change);
        boolean ample = change.isRefusable()
                ? freeSpace.hasBesidesReserve(writer.batchBytes() + bytes) && hasSegmentsFor(bytes + reserveBytes)
                : has(bytes, forCopying + maxOverdraft + forDeletes);
        if (ample) {
            overdraft = 0;
        }
        return ample;
    }

    /** Tells whether a change may be written all the same, now that nothing more can be reclaimed. */
    boolean overdraw(Change change) throws IOException {
        long written = 0;
        long freed = 0;
        for (Change.Step step : change.steps()) {
            written += step.isDelete() ? 0 : Frame.PUT_BYTES + step.length();
            long live = index.bytesOf(step.key());
            freed += live == 0 ? 0 : Frame.PUT_BYTES + live;
        }
        boolean allowed = !change.isRefusable()
                && overdraft + OVERDRAFT_SHARE * written <= maxOverdraft
                && has(writer.footprint(change), written == 0 ? 0 : forDeletes);
        if (allowed) {
            overdraft = Math.max(0, overdraft + written - freed);
        }
        return allowed;
    }

    boolean fitsAtAll(Change change) throws IOException {
        return has(writer.footprint(change), 0);
    }

    /** While a snapshot keeps the files, a copy frees nothing, and so may not use the reserve. */
    boolean allowsCopying(long bytes) throws IOException {
        return has(bytes, housekeeper.isKeepingFiles() ? reserveBytes : forDeletes);
    }

    private boolean has(long bytes, long leaving) throws IOException {
        return freeSpace.has(writer.batchBytes() + bytes, leaving) && hasSegmentsFor(bytes + leaving);
    }

    private boolean hasSegmentsFor(long bytes) throws IOException {
        long beyond = bytes - writer.room();
        return beyond <= 0 || housekeeper.awaitSpares(Math.toIntExact((beyond + segmentBytes - 1) / segmentBytes));
    }
}
