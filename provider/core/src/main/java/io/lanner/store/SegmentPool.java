package io.lanner.store;

import io.lanner.store.file.Disk;
import io.lanner.store.file.JournalPosition;
import io.lanner.store.file.Manifest;
import io.lanner.store.file.MappedJournal;
import io.lanner.store.file.StoreErrors;
import io.lanner.support.Threads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread that makes, reuses and deletes segments, and owns the manifest, so that the committer waits for none of that. A
 * segment is listed before anything is written to it, and unlisted before it is reused or deleted. Its monitor guards the fields
 * that the committer shares.
 */
final class SegmentPool {
    private static final Logger LOG = System.getLogger(SegmentPool.class.getName());

    /** How many spares beyond the reserve are worth keeping. Zeroing a new one writes as much as filling it does. */
    private static final int REUSED_SPARES = 2;

    private final Disk disk;
    private final int segmentBytes;
    private final int reserve;

    /** The free space that it takes to make a spare. Where that has only a length, the committer looks before it asks for one. */
    private final int spareBytes;

    /** Earlier runs' files may have been trimmed, or copied with holes. A copy-on-write file system gives no file's space to its next use. */
    private final long firstReusable;

    private final Manifest manifest;
    private final MappedJournal journal;
    private final RecordReader reader;
    private final Thread thread = Threads.daemon("housekeeper", this::run);

    private final List<Consumer<Manifest>> seals = new ArrayList<>();
    private final List<Segment> deletions = new ArrayList<>();
    private int spares = 1;
    private int wanted;

    /** How many snapshots are being copied. */
    private int openSnapshots;

    /** The last attempt to make a spare failed, and nothing has asked for another since. */
    private boolean gaveUp;

    private boolean deleting;
    private long deletionRounds;
    private boolean closing;
    private @Nullable Throwable failure;

    private SegmentPool(Disk disk, SegmentSizing sizing, Manifest manifest, MappedJournal journal, RecordReader reader)
            throws IOException {
        this.disk = disk;
        this.segmentBytes = sizing.segmentBytes();
        this.reserve = sizing.reserve();
        this.wanted = reserve;
        this.spareBytes = disk.copiesOnWrite() ? 0 : segmentBytes;
        this.firstReusable = disk.copiesOnWrite() ? Long.MAX_VALUE : journal.currentSegment();
        this.manifest = manifest;
        this.journal = journal;
        this.reader = reader;
    }

    /** Lists the two segments that the journal opened with, and starts the thread. */
    static SegmentPool start(
            Disk disk, SegmentSizing sizing, Manifest manifest, MappedJournal journal, RecordReader reader)
            throws IOException {
        syncNew(disk, journal.currentSegment(), journal.currentSegment() + 1);
        manifest.add(journal.currentSegment(), sizing.segmentBytes());
        manifest.add(journal.currentSegment() + 1, sizing.segmentBytes());
        manifest.write(disk);
        SegmentPool segmentPool = new SegmentPool(disk, sizing, manifest, journal, reader);
        segmentPool.thread.start();
        return segmentPool;
    }

    /** Waits until this many segments are ready, and tells whether the disk had room for them. */
    synchronized boolean awaitSpares(int count) throws IOException {
        // Even if they are ready, so that none of them is given back before it is used.
        wanted = Math.max(wanted, count);
        if (spares < count) {
            gaveUp = false;
            notifyAll();
            Threads.waitUntil(this, () -> spares >= count || gaveUp || failure != null);
        }
        checkRunning();
        return spares >= count;
    }

    /** Tells whether this many segments are ready, or the disk has room for the rest. */
    synchronized boolean canHaveSpares(int count) throws IOException {
        return spares >= count || disk.usableBytes() >= (long) (count - spares) * segmentBytes || awaitSpares(count);
    }

    /** Returns the size of the spares, and of those that the disk has room for. */
    synchronized long roomInSpares() throws IOException {
        return (spares + disk.usableBytes() / segmentBytes) * segmentBytes;
    }

    /** Waits until the segments that can be deleted now are gone, and returns a number that rises whenever some are. */
    synchronized long awaitDeletions() throws IOException {
        Threads.waitUntil(this, () -> (!hasDeletions() && !deleting) || failure != null);
        checkRunning();
        return deletionRounds;
    }

    /** Takes a spare for the journal to roll to, from the reserve if need be. */
    synchronized void takeSpare() throws IOException {
        if (!awaitSpares(1)) {
            throw StoreErrors.reserveUsedUp();
        }
        spares--;
        wanted = Math.max(reserve, wanted - 1);
        notifyAll();
    }

    /** Sets how many segments to keep ready besides the reserve. */
    synchronized void prepareAhead(int segments) throws IOException {
        checkRunning();
        wanted = reserve + segments;
        if (needsSpare() || surplus() > 0) {
            notifyAll();
        }
    }

    synchronized boolean isKeepingFiles() {
        return openSnapshots > 0;
    }

    synchronized void seal(FrameWriter.Filled filled, JournalPosition synced) {
        seals.add(list -> list.seal(filled.segment().id, filled.length(), filled.lastSequence(), synced));
        notifyAll();
    }

    synchronized void delete(Segment segment) {
        deletions.add(segment);
        notifyAll();
    }

    /** Puts off the deletions that are asked for from now on. If it closes first, the next start frees those segments. */
    synchronized void keepFilesUntil(CompletionStage<?> released) {
        openSnapshots++;
        var unused = released.whenComplete((nothing, failure) -> stopKeeping());
    }

    /** Finishes the seals and deletions that were asked for. */
    void close() {
        synchronized (this) {
            closing = true;
            notifyAll();
        }
        Threads.join(thread);
    }

    private synchronized void stopKeeping() {
        openSnapshots--;
        notifyAll();
    }

    private boolean hasDeletions() {
        return openSnapshots == 0 && !deletions.isEmpty();
    }

    private void checkRunning() throws IOException {
        if (failure != null) {
            throw new IOException(failure.toString(), failure);
        }
    }

    private boolean needsSpare() {
        return spares < wanted && !gaveUp && !closing;
    }

    private int mostSpares() {
        return Math.max(wanted + 1, reserve + REUSED_SPARES);
    }

    private int surplus() {
        return closing ? 0 : Math.max(0, spares - mostSpares());
    }

    private void run() {
        try {
            for (Round round = nextRound(); round != null; round = nextRound()) {
                carryOut(round);
            }
        } catch (Throwable e) {
            LOG.log(Level.ERROR, "Cannot keep the files in " + disk.directory(), e);
            synchronized (this) {
                failure = e;
                notifyAll();
            }
        }
    }

    private synchronized @Nullable Round nextRound() {
        Threads.waitUntil(this, () -> closing || hasWork());
        if (!hasWork()) {
            return null;
        }
        Round round = new Round(List.copyOf(seals), hasDeletions() ? List.copyOf(deletions) : List.of(), surplus());
        spares -= round.surplus();
        seals.clear();
        deletions.removeAll(round.deletions());
        deleting = round.frees();
        return round;
    }

    private boolean hasWork() {
        return needsSpare() || !seals.isEmpty() || hasDeletions() || surplus() > 0;
    }

    private void carryOut(Round round) throws IOException {
        round.seals().forEach(seal -> seal.accept(manifest));
        round.deletions().forEach(segment -> manifest.remove(segment.id));
        List<Long> dropped = new ArrayList<>();
        for (int i = 0; i < round.surplus(); i++) {
            dropped.add(journal.dropSpare());
        }
        dropped.forEach(manifest::remove);
        if (!round.seals().isEmpty() || round.frees()) {
            manifest.write(disk);
        }
        for (long spare : dropped) {
            deleteFile(MappedJournal.file(disk.directory(), spare));
            recordFreedSpace();
        }
        for (Segment segment : round.deletions()) {
            retire(segment);
        }
        if (round.frees()) {
            recordDeletions();
        }
        if (wantsSpare()) {
            recordAttempt(disk.usableBytes() >= spareBytes && makeSpare(null));
        }
    }

    private void retire(Segment segment) throws IOException {
        reader.forget(segment);
        boolean isReusable =
                segment.id >= firstReusable && segment.file.toFile().length() == segmentBytes;
        if (isReusable && hasRoomForSpare() && makeSpare(segment.file)) {
            recordAttempt(true);
        } else {
            deleteFile(segment.file);
            recordFreedSpace();
        }
    }

    private boolean makeSpare(@Nullable Path retired) throws IOException {
        long spare;
        try {
            spare = journal.prepareSpare(retired);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot make a journal file in " + disk.directory() + ": " + e);
            return false;
        }
        syncNew(disk, spare);
        manifest.add(spare, segmentBytes);
        manifest.write(disk);
        return true;
    }

    /** A listed segment that is missing or short is damage, so its size and its name must be durable first. */
    private static void syncNew(Disk disk, long... segments) throws IOException {
        for (long segment : segments) {
            disk.sync(MappedJournal.file(disk.directory(), segment));
        }
        disk.syncDirectory();
    }

    private static void deleteFile(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            // On Windows a backup or a virus scanner may hold it. It is unlisted, so the next start deletes it.
            LOG.log(Level.WARNING, "Cannot delete " + file + ": " + e);
        }
    }

    private synchronized boolean wantsSpare() {
        return needsSpare();
    }

    private synchronized boolean hasRoomForSpare() {
        return spares < mostSpares() && !closing;
    }

    private synchronized void recordAttempt(boolean madeSpare) {
        spares += madeSpare ? 1 : 0;

        gaveUp = !madeSpare && !hasDeletions();
        notifyAll();
    }

    private synchronized void recordDeletions() {
        deleting = false;
        deletionRounds++;
        notifyAll();
    }

    private synchronized void recordFreedSpace() {
        gaveUp = false;
    }

    private record Round(List<Consumer<Manifest>> seals, List<Segment> deletions, int surplus) {
        boolean frees() {
            return !deletions.isEmpty() || surplus > 0;
        }
    }
}
