package io.lanner.store;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.Change;
import io.lanner.spi.Snapshot;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The thread that writes. It takes whatever is waiting, writes it as one batch, syncs once and confirms it all. A
 * lone sender waits for one sync, and what arrives during a sync shares the next.
 *
 * <p>Any failure but a lack of space for new data stops the store, and nothing in that batch is confirmed. After a
 * failed sync there is no knowing what the disk holds, until recovery reads it.
 */
final class Committer implements Runnable {
    private static final Logger LOG = System.getLogger(Committer.class.getName());

    private final Path directory;
    private final int segmentBytes;
    private final long salt;
    private final RecordIndex index;
    private final Intake intake;
    private final MappedJournal journal;
    private final Housekeeper housekeeper;
    private final FrameWriter writer;
    private final Reclaimer reclaimer;
    private final Gathering gathering;
    private final CompletableFuture<MessageQueueException> failure = new CompletableFuture<>();
    private List<Intake.Request> unconfirmed = List.of();

    Committer(Disk disk, Sizing sizing, Manifest manifest, RecordIndex index, RecordReader reader, Intake intake)
            throws IOException {
        this.directory = disk.directory;
        this.segmentBytes = sizing.segmentBytes();
        this.index = index;
        this.intake = intake;
        this.gathering = new Gathering(intake);
        this.salt = manifest.salt();
        Mark synced = manifest.synced();

        journal = new MappedJournal(disk, segmentBytes, manifest.lastSegment());
        try {
            housekeeper = Housekeeper.start(disk, sizing, manifest, journal, reader);
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
        writer = new FrameWriter(directory, segmentBytes, salt, synced, journal, housekeeper, index);
        reclaimer = new Reclaimer(directory, segmentBytes, salt, index, writer, housekeeper);
    }

    /** Returns what completes if the store stops after a failure. */
    CompletableFuture<MessageQueueException> failure() {
        return failure;
    }

    /** Any thread may call it. Segments only grow, so their beginnings stay as they are for as long as none is freed. */
    CompletableFuture<Snapshot> snapshot(CompletionStage<?> released) {
        CompletableFuture<Snapshot> taken = new CompletableFuture<>();
        Runnable take = () -> {
            housekeeper.keepFilesUntil(released);
            taken.complete(Manifest.snapshot(directory, salt, index.writtenLengths(), writer.synced()));
        };
        return intake.append(new Change(), take).thenCompose(synced -> taken);
    }

    @Override
    public void run() {
        MessageQueueException reason = Faults.closed();
        try {
            Intake.Batch batch;
            do {
                if (!reclaimer.hasWork()) {
                    gathering.await();
                }
                batch = intake.take(reclaimer.hasWork());
                commit(batch);
            } while (!batch.isFinal());
            // With every frame in a sealed segment, the next start takes any gap for damage.
            housekeeper.seal(writer.current(), writer.synced());
        } catch (Throwable e) {
            reason = Faults.stopped(directory, e);
            LOG.log(Level.ERROR, reason.getMessage(), e);
            failure.complete(reason);
        } finally {
            stop(reason);
        }
    }

    private void commit(Intake.Batch batch) throws IOException {
        unconfirmed = batch.requests();
        writer.write(batch.notes());
        for (Intake.Request request : batch.requests()) {
            if (hasRoomFor(request.change())) {
                writer.write(request.change());
            } else {
                request.done().completeExceptionally(Faults.full(directory));
            }
        }
        if (!batch.isFinal()) {
            reclaimer.copySome();
        }
        long startNs = System.nanoTime();
        List<FrameWriter.Filled> filled = writer.sync(batch.lastNote());
        gathering.synced(batch, System.nanoTime() - startNs);
        intake.synced(batch);
        for (Intake.Request request : batch.requests()) {
            request.whenSynced().run();
            request.done().complete(null);
        }

        for (FrameWriter.Filled segment : filled) {
            housekeeper.seal(segment, writer.synced());
            index.seal(segment.segment());
        }
        reclaimer.freeUnneeded();
        // The next segment is asked for early, so that a roll need not wait for it.
        housekeeper.prepareAhead(writer.segmentsFor(segmentBytes / 2));
    }

    private boolean hasRoomFor(Change change) throws IOException {
        return !change.isRefusable() || housekeeper.awaitRoom(writer.segmentsFor(FrameWriter.estimate(change)));
    }

    private void stop(MessageQueueException reason) {
        index.writerStopped();
        List<Intake.Request> unwritten = intake.stop(reason);
        for (List<Intake.Request> requests : List.of(unconfirmed, unwritten)) {
            requests.forEach(request -> request.done().completeExceptionally(reason));
        }
        reclaimer.close();
        housekeeper.close();
        journal.close();
    }
}
