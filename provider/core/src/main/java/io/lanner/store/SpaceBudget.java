package io.lanner.store;

import io.lanner.log.Change;
import io.lanner.store.file.Frame;
import io.lanner.store.file.Parts;
import java.io.IOException;

/**
 * Decides what may be written when the disk is short of space, so that whatever frees space can always run. Each live record has
 * prepaid what it takes to drain it, and new data leaves the whole reserve besides. Derived messages leave enough of that to copy one
 * segment forward, since that is how space comes back. The rest is for what cannot be refused. The committer's, but for {@link #isShort}.
 */
final class SpaceBudget {
    /** A change leaves this many times its own size of the overdraft, so that larger ones leave room for smaller. */
    private static final int OVERDRAFT_SHARE = 64;

    /** The put and the delete of a message's delivery counter. */
    private static final int COUNTER_BYTES = Frame.PUT_BYTES + Long.BYTES + Frame.DELETE_BYTES;

    private final FrameWriter writer;
    private final RecordIndex index;
    private final SegmentPool segmentPool;
    private final FreeSpace freeSpace;
    private final int segmentBytes;
    private final long reserveBytes;
    private final long forUnrefusable;
    private final long maxOverdraft;
    private final long forCopying;
    private volatile boolean isShort;

    /**
     * How much of what the records found at the start should have prepaid the disk has had no room for since. It only falls. Only new
     * data is charged for it, since the other changes are how it is made up.
     */
    private long shortfall;

    SpaceBudget(
            SegmentSizing sizing, FrameWriter writer, RecordIndex index, SegmentPool segmentPool, FreeSpace freeSpace) {
        this.writer = writer;
        this.index = index;
        this.segmentPool = segmentPool;
        this.freeSpace = freeSpace;
        this.segmentBytes = sizing.segmentBytes();
        this.reserveBytes = sizing.reserveBytes();
        this.forUnrefusable = reserveBytes / 32;
        this.maxOverdraft = reserveBytes / 32;
        this.forCopying = reserveBytes / 2;
        this.shortfall = prepaid();
    }

    /** Tells whether a change leaves so much that nothing need be reclaimed for it. */
    boolean isAmpleFor(Change change) throws IOException {
        lowerShortfall();
        long bytes = writer.footprint(change);
        long prepaid = prepaidAfter(change);
        return change.isNewData()
                ? freeSpace.hasBesidesReserve(writer.batchBytes() + bytes, prepaid)
                        && hasSegmentsFor(bytes + reserveBytes, prepaid)
                : has(bytes, forCopying + forUnrefusable + maxOverdraft, prepaid);
    }

    /** Tells whether a change may be written all the same, now that nothing more can be reclaimed. */
    boolean overdraw(Change change) throws IOException {
        if (change.isNewData()) {
            return false;
        }
        long bytes = writer.footprint(change);
        if (!change.isRefusable()) {
            isShort = true;
            return has(bytes, 0, 0);
        }
        long forSmaller = Math.min(maxOverdraft, OVERDRAFT_SHARE * bytes);
        return has(bytes, forCopying + forUnrefusable + forSmaller, prepaidAfter(change));
    }

    /** Tells whether changes that cannot be refused have begun on the room that draining needs. */
    boolean isShort() {
        return isShort;
    }

    /** Takes stock after a batch, and asks early for the segments that will be wanted, so that no change need wait for one. */
    void lookAhead() throws IOException {
        isShort = isShort && !isAmpleFor(new Change());
        segmentPool.prepareAhead(segmentsFor(prepaid() + segmentBytes / 2));
    }

    /** Returns about how much new data would be accepted, without reclaiming anything for it. */
    long roomForNewData() throws IOException {
        long inSegments = writer.room() + segmentPool.roomInSpares();
        return Math.min(inSegments - reserveBytes - prepaid(), freeSpace.roomBesidesReserve(prepaid()));
    }

    /** While a snapshot keeps the files, a copy frees nothing, and so may not use the reserve. */
    boolean allowsCopying(long bytes) throws IOException {
        return has(bytes, segmentPool.isKeepingFiles() ? reserveBytes : forUnrefusable, 0);
    }

    /** Returns what it takes to delete every live part, and to put and delete a delivery counter for each that has none yet. */
    private long prepaid() {
        long parts = index.liveParts();
        return parts * Frame.DELETE_BYTES + Math.max(0, parts - 2 * index.liveCounters()) * COUNTER_BYTES;
    }

    private void lowerShortfall() throws IOException {
        if (shortfall > 0) {
            long room = freeSpace.room(writer.room() + segmentPool.roomInSpares());
            long covered = Math.max(0, room - reserveBytes);
            shortfall = Math.min(shortfall, Math.max(0, prepaid() - covered));
        }
    }

    private long prepaidAfter(Change change) {
        long added = 0;
        if (change.isRefusable()) {
            for (Change.Step step : change.steps()) {
                added += step.isDelete() ? -1 : Parts.count(step.length());
            }
        }
        long excused = change.isNewData() ? 0 : shortfall;
        return prepaid() - excused + Math.max(0, added) * (Frame.DELETE_BYTES + COUNTER_BYTES);
    }

    private boolean has(long bytes, long leaving, long prepaid) throws IOException {
        return freeSpace.has(writer.batchBytes() + bytes, leaving + prepaid)
                && hasSegmentsFor(bytes + leaving, prepaid);
    }

    /** What is prepaid can be much, as after a start, so its segments are not waited for while the disk has room for them. */
    private boolean hasSegmentsFor(long bytes, long prepaid) throws IOException {
        return segmentPool.awaitSpares(segmentsFor(bytes)) && segmentPool.canHaveSpares(segmentsFor(bytes + prepaid));
    }

    /** Returns how many it takes besides the current one. */
    private int segmentsFor(long bytes) {
        return Math.toIntExact((Math.max(0, bytes - writer.room()) + segmentBytes - 1) / segmentBytes);
    }
}
