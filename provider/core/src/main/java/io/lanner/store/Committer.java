package io.lanner.store;

import io.lanner.api.MessageQueueException;
import io.lanner.engine.Change;
import io.lanner.spi.Snapshot;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The thread that writes. It takes whatever is waiting, writes it as one batch, syncs once and confirms it all. A
 * lone sender waits for one sync, and what arrives during a sync shares the next.
 *
 * <p>A change that has no room, even after reclaiming, is refused before any of it is written. A failed write or sync stops the
 * store, and nothing in that batch is confirmed. There is then no knowing what the disk holds, until recovery reads it.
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
    private final Space space;
    private final Reclaimer reclaimer;
    private final Gathering gathering;
    private final CompletableFuture<MessageQueueException> failure = new CompletableFuture<>();

    /** Notes cannot be refused. Those that find no room wait here and in the ring, and no request passes them. */
    private final Queue<Intake.Notes> unwrittenNotes = new ArrayDeque<>();

    private final List<Intake.Request> unconfirmed = new ArrayList<>();
    private Intake.Batch batch = new Intake.Batch(List.of(), 0, false);
    private long lastNote;

    Committer(Disk disk, Sizing sizing, Manifest manifest, RecordIndex index, RecordReader reader, Intake intake)
            throws IOException {
        this.directory = disk.directory;
        this.segmentBytes = sizing.segmentBytes();
        this.index = index;
        this.intake = intake;
        this.gathering = new Gathering(intake);
        this.salt = manifest.salt();
        Mark synced = manifest.synced();
        this.lastNote = synced.note();
        boolean copiesOnWrite = disk.copiesOnWrite();
        journal = new MappedJournal(disk, segmentBytes, manifest.lastSegment());
        try {
            housekeeper = Housekeeper.start(disk, sizing, manifest, journal, reader);
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
        writer = new FrameWriter(directory, segmentBytes, salt, synced, journal, housekeeper, index);
        FreeSpace freeSpace =
                copiesOnWrite ? new ReserveFile(disk, sizing, housekeeper, writer) : FreeSpace.IN_SEGMENTS;
        space = new Space(sizing, writer, index, housekeeper, freeSpace);
        reclaimer = new Reclaimer(segmentBytes, salt, index, writer, space, housekeeper);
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
            do {
                if (!reclaimer.hasWork()) {
                    gathering.await();
                }
                batch = intake.take(reclaimer.hasWork());
                commit();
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

    private void commit() throws IOException {
        for (Intake.Work work : batch.work()) {
            if (work instanceof Intake.Notes notes) {
                unwrittenNotes.add(notes);
            } else if (work instanceof Intake.Request request) {
                writeOrRefuse(request);
            }
        }
        writeNotes();
        if (!batch.isFinal()) {
            reclaimer.copySome();
        }
        sync();
        reclaimer.chooseNext();
        // The next segment is asked for early, so that a roll need not wait for it.
        housekeeper.prepareAhead(writer.room() < segmentBytes / 2 ? 1 : 0);
    }

    private void writeOrRefuse(Intake.Request request) throws IOException {
        Change change = request.change();
        if (writeNotes() && (makeRoomFor(change) || space.overdraw(change))) {
            writer.write(change);
            unconfirmed.add(request);
        } else {
            request.done()
                    .completeExceptionally(change.isRefusable() ? Faults.full(directory) : Faults.noReserve(directory));
        }
    }

    /** Tells whether all are written. */
    private boolean writeNotes() throws IOException {
        for (Intake.Notes notes = unwrittenNotes.peek(); notes != null; notes = unwrittenNotes.peek()) {
            if (!makeRoomFor(notes.change()) && !space.fitsAtAll(notes.change())) {
                return false;
            }
            writer.write(notes.change());
            lastNote = notes.last();
            unwrittenNotes.remove();
        }
        return true;
    }

    /** Reclaims until there is ample room for a change, and tells whether there is. Only a sync frees a segment. */
    private boolean makeRoomFor(Change change) throws IOException {
        while (!space.isAmpleFor(change)) {
            if (!reclaimer.emptyOne(change.isRefusable())) {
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
                || lastNote != writer.synced().note()) {
            long startNs = System.nanoTime();
            List<FrameWriter.Filled> filled = writer.sync(lastNote);
            gathering.synced(batch, System.nanoTime() - startNs);
            intake.synced(lastNote);
            for (Intake.Request request : unconfirmed) {
                request.whenSynced().run();
                request.done().complete(null);
            }
            unconfirmed.clear();
            for (FrameWriter.Filled segment : filled) {
                housekeeper.seal(segment, writer.synced());
                index.seal(segment.segment());
            }
        }
        reclaimer.freeUnneeded();
    }

    private void stop(MessageQueueException reason) {
        index.writerStopped();
        for (List<Intake.Work> works : List.of(batch.work(), intake.stop(reason))) {
            for (Intake.Work work : works) {
                if (work instanceof Intake.Request request) {
                    request.done().completeExceptionally(reason);
                }
            }
        }
        reclaimer.close();
        housekeeper.close();
        journal.close();
    }
}
