package io.lanner.cluster.replica;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.config.MemberAddress;
import io.lanner.log.Change;
import io.lanner.log.Log;
import io.lanner.log.LogReader;
import io.lanner.spi.admin.Snapshot;
import io.lanner.store.JournalStore;
import io.lanner.support.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * A member's own store. The replicated log is what makes a change durable, so the store is written a MiB at a time, and
 * a message that is received by then never reaches it. Its monitor guards changes, and reading needs no lock.
 */
public final class Replica implements AutoCloseable {
    private static final int FLUSH_BYTES = 1 << 20;

    /** What a step or an entry costs in the heap, besides its bytes. */
    private static final int OVERHEAD_BYTES = 64;

    /** A snapshot of the store, and how far it goes. */
    public record Copy(AppliedPosition position, Snapshot files) {}

    private final JournalStore store;

    /** The last step for each key since the last flush. In key order, which is how a backlog is read. */
    private final Map<Long, Change.Step> unwritten = new ConcurrentSkipListMap<>();

    private long unwrittenBytes;
    private AppliedPosition applied;
    private volatile AppliedPosition stored;

    private Replica(JournalStore store) {
        this.store = store;
        this.stored = AppliedPosition.decode(readPosition(store));
        this.applied = stored;
    }

    public static Replica open(Path directory) {
        JournalStore store = JournalStore.open(directory, JournalStore.DEFAULT_SEGMENT_BYTES);
        try {
            return new Replica(store);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Makes a store, with whatever it holds, the first of a new cluster. */
    public static void bootstrap(Path directory, AppliedPosition position) {
        try (JournalStore store = JournalStore.open(directory, JournalStore.DEFAULT_SEGMENT_BYTES)) {
            Threads.await(store.append(new Change().put(Log.OWN_KEY, position.encode())));
        }
    }

    /** Returns how far a restart would find it. */
    public AppliedPosition stored() {
        return stored;
    }

    public synchronized void apply(Change batch, TermIndex entry, List<MemberAddress> members) {
        for (Change.Step step : batch.steps()) {
            unwritten.put(step.key(), step);
            unwrittenBytes += step.length() + OVERHEAD_BYTES;
        }
        unwrittenBytes += OVERHEAD_BYTES;
        applied = applied.movedTo(entry, members);
        if (unwrittenBytes >= FLUSH_BYTES) {
            flush();
        }
    }

    /** The cluster has committed all this, so it is not marked as refusable. Without room for it, the store waits and then stops. */
    public synchronized void flush() {
        if (applied.equals(stored)) {
            return;
        }
        Change change = new Change().put(Log.OWN_KEY, applied.encode());
        change.steps().addAll(unwritten.values());
        Threads.await(store.append(change));
        stored = applied;
        unwritten.clear();
        unwrittenBytes = 0;
    }

    /** Its files stay until it is released. */
    public synchronized Copy copy(CompletionStage<?> released) {
        flush();
        return new Copy(stored, Threads.await(store.snapshot(released)));
    }

    /** Returns the heap that the store's index takes. What is not yet written is a fixed amount besides. */
    long heapBytes() {
        return store.heapBytes();
    }

    void replay(LogReader.Visitor visitor) {
        flush();
        store.replay((key, beginning) -> {
            if (key != Log.OWN_KEY) {
                visitor.visit(key, beginning);
            }
        });
    }

    public byte[] read(long key) {
        return unwrittenValue(key).orElseGet(() -> store.read(key));
    }

    byte[] readFrom(long key, int offset) {
        return unwrittenValue(key)
                .map(value -> Arrays.copyOfRange(value, offset, value.length))
                .orElseGet(() -> store.readFrom(key, offset));
    }

    byte[] readBeginning(long key) {
        return unwrittenValue(key).orElseGet(() -> store.readBeginning(key));
    }

    @Override
    public void close() {
        try (store) {
            flush();
        }
    }

    private Optional<byte[]> unwrittenValue(long key) {
        return Optional.ofNullable(unwritten.get(key))
                .filter(step -> !step.isDelete())
                .map(step -> step.pieces().get(0));
    }

    private static byte[] readPosition(JournalStore store) {
        try {
            return store.read(Log.OWN_KEY);
        } catch (MessageQueueException e) {
            if (e.getCause() instanceof IOException) {
                // It could not be read just now, which says nothing about whose it is.
                throw e;
            }
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                    "This member's store is not the cluster's. Move it away, and the member copies the leader's.",
                    e);
        }
    }
}
