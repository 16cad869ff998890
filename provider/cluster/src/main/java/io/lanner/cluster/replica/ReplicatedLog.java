package io.lanner.cluster.replica;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.log.FreeSpaceEstimate;
import io.lanner.log.Log;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.Snapshot;
import io.lanner.support.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The engine's log for as long as one member leads. Its thread commits one batch at a time and stops at the first
 * failure, so what the cluster keeps is always a beginning of what the engine wrote.
 */
public final class ReplicatedLog implements Log {
    /** Besides the log itself, what receiving needs while the store catches up. */
    private static final long RESERVE_BYTES = 64 << 20;

    /** The member that leads, and where and how much its disk keeps of the replicated log. */
    public record Settings(String member, Path dataDirectory, Path logDirectory, long logBytes) {}

    private final Settings settings;
    private final Replica replica;
    private final Supplier<List<MemberInfo>> members;
    private final EntryWriter writer;
    private final ReplicationQueue queue = new ReplicationQueue();
    private final FreeSpaceEstimate estimate = new FreeSpaceEstimate(() -> usableBytes() / 2);
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    private final Thread thread = Threads.vital("replicator", this::run);

    public ReplicatedLog(Settings settings, Replica replica, EntryWriter writer, Supplier<List<MemberInfo>> members) {
        this.settings = settings;
        this.replica = replica;
        this.writer = writer;
        this.members = members;
        estimate.measured(roomForNewData());
        thread.start();
    }

    public boolean hasFailed() {
        return failure.isDone();
    }

    @Override
    public void replay(Visitor visitor) {
        // An entry of this member's earlier engine may still be on its way.
        Threads.await(append(new Change()));
        replica.replay(visitor);
    }

    @Override
    public byte[] read(long key) {
        return replica.read(key);
    }

    @Override
    public byte[] readFrom(long key, int offset) {
        return replica.readFrom(key, offset);
    }

    @Override
    public byte[] readBeginning(long key) {
        return replica.readBeginning(key);
    }

    @Override
    public CompletableFuture<Void> append(Change change) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        estimate.accepted(change);
        queue.add(new ReplicationQueue.Request(change, done)).ifPresent(done::completeExceptionally);
        return done;
    }

    /** It waits, so a deposed leader delivers nothing more, and the next knows what may have been seen. */
    @Override
    public CompletableFuture<Void> note(long key, long value) {
        return append(new Change().put(key, value));
    }

    @Override
    public CompletableFuture<Void> noteDelete(long key) {
        return queue.add(new ReplicationQueue.Request(new Change().delete(key), null))
                .map(CompletableFuture::<Void>failedFuture)
                .orElse(completedFuture(null));
    }

    @Override
    public void checkRoomToGrow() {
        if (usableBytes() < RESERVE_BYTES / 2) {
            throw full();
        }
    }

    @Override
    public long heapBytes() {
        return replica.heapBytes();
    }

    @Override
    public long freeBytes() {
        return estimate.freeBytes();
    }

    @Override
    public List<MemberInfo> members() {
        return members.get();
    }

    @Override
    public CompletableFuture<Snapshot> snapshot(CompletionStage<?> released) {
        Executor ownThread = task -> Threads.daemon("backup", task).start();
        return append(new Change())
                .thenApplyAsync(current -> replica.copy(released).files(), ownThread);
    }

    @Override
    public void onFailure(Consumer<Throwable> listener) {
        var unused = failure.thenAccept(listener);
    }

    @Override
    public void close() {
        queue.close();
        Threads.join(thread);
    }

    private void run() {
        List<ReplicationQueue.Request> batch = List.of();
        MessageQueueException reason =
                new UnreachableException("Member " + settings.member() + " no longer leads.", null);
        try {
            for (batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
                commit(batch);
                // Its values may be large, and the next batch may be long in coming.
                batch = List.of();
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            reason.addSuppressed(e);
            // First, so that clients are dismissed rather than refused, and ask the next leader what became of their
            // calls.
            failure.complete(reason);
        }
        for (List<ReplicationQueue.Request> unconfirmed : List.of(batch, queue.stop(reason))) {
            unconfirmed.forEach(request -> request.end(reason));
        }
    }

    private List<ReplicationQueue.Request> nextBatch() {
        // An interrupt means nothing to this thread, and would end each of its waits at once.
        Thread.interrupted();
        if (estimate.isStale()) {
            estimate.measured(roomForNewData());
        }
        return queue.take();
    }

    /** New data goes to the log and then to the store, so it takes its size twice. */
    private long roomForNewData() {
        return (usableBytes() - settings.logBytes() - RESERVE_BYTES) / 2;
    }

    private void commit(List<ReplicationQueue.Request> batch) throws IOException {
        long bytes = batch.stream().mapToLong(ReplicationQueue.Request::bytes).sum();
        boolean hasRoom = roomForNewData() > bytes;
        for (ReplicationQueue.Request request : batch) {
            estimate.finished(request.change());
            if (hasRoom || !request.change().isNewData()) {
                writer.add(request.change());
            } else {
                request.end(full());
            }
        }
        writer.endBatch();
        queue.committed();
        batch.forEach(request -> request.end(null));
    }

    /** A {@code FileStore} would take a descriptor to find. */
    private long usableBytes() {
        return settings.logDirectory().toFile().getUsableSpace();
    }

    private MessageQueueException full() {
        return ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.because("The disk that holds "
                + settings.dataDirectory()
                + " on member " + settings.member() + " has less room than cluster.logSize and " + (RESERVE_BYTES >> 20)
                + " MiB. Nothing was stored. Free some space or receive messages, then send again.");
    }
}
