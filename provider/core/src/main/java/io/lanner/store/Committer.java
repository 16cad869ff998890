package io.lanner.store;

import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.FreeSpaceEstimate;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.file.Disk;
import io.lanner.store.file.JournalPosition;
import io.lanner.store.file.Manifest;
import io.lanner.store.file.MappedJournal;
import io.lanner.store.file.StoreErrors;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The thread that writes. It takes whatever is waiting, writes it as one batch, syncs once and confirms it all. A
 * lone sender waits for one sync, and what arrives during a sync shares the next.
 *
 * <p>A refusable change that has no room, even after reclaiming, is refused before any of it is written. Any other waits for room, and
 * nothing passes it. If none comes, or a write or sync fails, the store stops and confirms no more. There is then no knowing what the
 * disk holds, until recovery reads it.
 */
final class Committer implements Runnable {
    private static final Logger LOG = System.getLogger(Committer.class.getName());

    private static final Duration RETRY_DELAY = Duration.ofMillis(100);

    private final Disk disk;
    private final Path directory;
    private final long reserveBytes;
    private final long salt;
    private final RecordIndex index;
    private final WriteQueue writeQueue;
    private final FreeSpaceEstimate estimate;
    private final MappedJournal journal;
    private final SegmentPool segmentPool;
    private final FrameWriter writer;
    private final SpaceBudget space;
    private final Reclaimer reclaimer;
    private final GroupCommitDelay groupCommitDelay;
    private final CompletableFuture<MessageQueueException> failure = new CompletableFuture<>();

    private final List<WriteQueue.Request> unconfirmed = new ArrayList<>();
    private WriteQueue.Batch batch = new WriteQueue.Batch(List.of(), 0, false);
    private long ringSequence;

    Committer(
            Disk disk,
            SegmentSizing sizing,
            Manifest manifest,
            RecordIndex index,
            RecordReader reader,
            WriteQueue writeQueue,
            FreeSpaceEstimate estimate)
            throws IOException {
        int segmentBytes = sizing.segmentBytes();
        this.disk = disk;
        this.directory = disk.directory();
        this.reserveBytes = sizing.reserveBytes();
        this.index = index;
        this.writeQueue = writeQueue;
        this.estimate = estimate;
        this.groupCommitDelay = new GroupCommitDelay(writeQueue);
        this.salt = manifest.salt();
        JournalPosition synced = manifest.synced();
        this.ringSequence = synced.ringSequence();
        boolean copiesOnWrite = disk.copiesOnWrite();
        journal = new MappedJournal(disk, segmentBytes, manifest.lastSegment());
        try {
            segmentPool = SegmentPool.start(disk, sizing, manifest, journal, reader);
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
        writer = new FrameWriter(directory, segmentBytes, salt, synced, journal, segmentPool, index);
        FreeSpace freeSpace =
                copiesOnWrite ? new ReserveFile(disk, sizing, segmentPool, writer) : FreeSpace.IN_SEGMENTS;
        space = new SpaceBudget(sizing, writer, index, segmentPool, freeSpace);
        reclaimer = new Reclaimer(segmentBytes, salt, index, writer, space, segmentPool);
    }

    /** Returns what completes if the store stops after a failure. */
    CompletableFuture<MessageQueueException> failure() {
        return failure;
    }

    /** Any thread may call it. Segments only grow, so their beginnings stay as they are for as long as none is freed. */
    CompletableFuture<Snapshot> snapshot(CompletionStage<?> released) {
        CompletableFuture<Snapshot> taken = new CompletableFuture<>();
        Runnable take = () -> {
            segmentPool.keepFilesUntil(released);
            taken.complete(Manifest.snapshot(directory, salt, index.writtenLengths(), writer.synced()));
        };
        return writeQueue.append(new Change(), take).thenCompose(synced -> taken);
    }

    /** Any thread may call it. The disk is asked too, since space that an operator frees shows only with the next batch. */
    void checkRoomToGrow() {
        try {
            if (space.isShort() && disk.usableBytes() < reserveBytes) {
                throw StoreErrors.noReserve(directory);
            }
        } catch (IOException e) {
            throw StoreErrors.cannotRead(directory, e);
        }
    }

    @Override
    public void run() {
        MessageQueueException reason = StoreErrors.closed();
        try {
            do {
                // An interrupt means nothing to this thread, and would end each of its waits at once.
                Thread.interrupted();
                if (!reclaimer.hasWork()) {
                    groupCommitDelay.await();
                }
                batch = writeQueue.take(reclaimer.hasWork());
                commit();
            } while (!batch.isFinal());
            // With every frame in a sealed segment, the next start takes any gap for damage.
            segmentPool.seal(writer.current(), writer.synced());
        } catch (Throwable e) {
            reason = StoreErrors.stopped(directory, e);
            LOG.log(Level.ERROR, reason.getMessage(), e);
            failure.complete(reason);
        } finally {
            stop(reason);
        }
    }

    private void commit() throws IOException {
        for (WriteQueue.Work work : batch.work()) {
            if (work instanceof WriteQueue.RingWrites unsynced) {
                awaitRoomFor(unsynced.change());
                writer.write(unsynced.change());
                ringSequence = unsynced.last();
            } else if (work instanceof WriteQueue.Request request) {
                writeOrRefuse(request);
                estimate.finished(request.change());
            }
        }
        if (!batch.isFinal()) {
            reclaimer.copySome();
        }
        if (estimate.isStale()) {
            estimate.measured(space.roomForNewData());
        }
        sync();
        reclaimer.chooseNext();
        space.lookAhead();
    }

    private void writeOrRefuse(WriteQueue.Request request) throws IOException {
        Change change = request.change();
        if (!change.isRefusable()) {
            awaitRoomFor(change);
        } else if (!findRoomFor(change)) {
            request.done()
                    .completeExceptionally(
                            change.isNewData() ? StoreErrors.full(directory) : StoreErrors.noReserve(directory));
            return;
        }
        writer.write(change);
        unconfirmed.add(request);
    }

    /** The engine has acted on such a change already, so the store can only write it or stop. */
    private void awaitRoomFor(Change change) throws IOException {
        if (findRoomFor(change)) {
            return;
        }
        Duration timeout = disk.timeoutForRoom();
        LOG.log(Level.WARNING, StoreErrors.waitingForRoom(directory, timeout));
        long startNs = System.nanoTime();
        // What came before it need not wait.
        sync();
        while (!findRoomFor(change)) {
            if (System.nanoTime() - startNs > timeout.toNanos() || !writeQueue.pause(RETRY_DELAY)) {
                throw StoreErrors.reserveUsedUp();
            }
        }
    }

    private boolean findRoomFor(Change change) throws IOException {
        return makeRoomFor(change) || space.overdraw(change);
    }

    /** Reclaims until there is ample room for a change, and tells whether there is. Only a sync frees a segment. */
    private boolean makeRoomFor(Change change) throws IOException {
        while (!space.isAmpleFor(change)) {
            if (!reclaimer.emptyOne(change.isNewData())) {
                return false;
            }
            sync();
        }
        return true;
    }

    /** Makes what has been written durable, confirms it, and frees what it has made unneeded. */
    private void sync() throws IOException {
        // Even an empty frame takes room, which refusals must not use up.
        if (!unconfirmed.isEmpty()
                || writer.hasUnsynced()
                || ringSequence != writer.synced().ringSequence()) {
            long startNs = System.nanoTime();
            List<FrameWriter.Filled> filled = writer.sync(ringSequence);
            groupCommitDelay.synced(batch, System.nanoTime() - startNs);
            writeQueue.synced(ringSequence);
            for (WriteQueue.Request request : unconfirmed) {
                request.whenSynced().run();
                request.done().complete(null);
            }
            unconfirmed.clear();
            for (FrameWriter.Filled segment : filled) {
                segmentPool.seal(segment, writer.synced());
                index.seal(segment.segment());
            }
        }
        reclaimer.freeUnneeded();
    }

    private void stop(MessageQueueException reason) {
        index.writerStopped();
        for (List<WriteQueue.Work> works : List.of(batch.work(), writeQueue.stop(reason))) {
            for (WriteQueue.Work work : works) {
                if (work instanceof WriteQueue.Request request) {
                    request.done().completeExceptionally(reason);
                }
            }
        }
        reclaimer.close();
        segmentPool.close();
        journal.close();
    }
}
