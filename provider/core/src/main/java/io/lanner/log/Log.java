package io.lanner.log;

import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Where the engine keeps what must survive it: opaque records under keys. Thread-safe, and no method that changes it
 * blocks. Changes and notes take effect in the order of the calls, but a crash may keep a note and lose an earlier change
 * that was not yet confirmed.
 *
 * <p>Only a change that {@linkplain Change#isRefusable says so} is ever refused. Its future then fails with
 * {@code MQ_ERROR_INSUFFICIENT_RESOURCES}, and it is certainly not stored. After any other failure the log has stopped, as it does
 * if it finds no room for any other change or note.
 */
public interface Log extends LogReader, AutoCloseable {
    /** Keys are not negative, and fit in this many bits. */
    int KEY_BITS = 52;

    /** The key of a record that a log may keep for itself. The engine deletes it if it is shown it. */
    long OWN_KEY = 0;

    /** Returns the beginning of a live record's value, as a {@link Visitor} gets it. */
    byte[] readBeginning(long key);

    /** Returns a live record's value from an offset within its beginning on, so that a large body need not be copied out of it. */
    default byte[] readFrom(long key, int offset) {
        byte[] value = read(key);
        return Arrays.copyOfRange(value, offset, value.length);
    }

    /** Applies a change whole or not at all. It is synced when the future completes. */
    CompletableFuture<Void> append(Change change);

    /**
     * Puts an eight-byte record, which need not wait for a sync. Once the future completes it survives a kill of the
     * process or a failover; after the next sync, which comes within a second, a power failure. Until then that may lose it and keep
     * later notes.
     */
    CompletableFuture<Void> note(long key, long value);

    /** Deletes a record without waiting, as a {@link #note} puts one. It survives whatever a later change does. */
    CompletableFuture<Void> noteDelete(long key);

    /** Does as {@link #noteDelete}, but never survives the loss of an earlier note. For a record that others referred to. */
    default CompletableFuture<Void> noteDependentDelete(long key) {
        return noteDelete(key);
    }

    /**
     * Throws {@code MQ_ERROR_INSUFFICIENT_RESOURCES} if the room that is left is needed for draining. What cannot be refused once it is
     * written, such as a new queue, can be refused here before it is made.
     */
    default void checkRoomToGrow() {}

    /** Returns about how much heap it takes for its live records. It is asked for each message, so it takes no lock. */
    default long heapBytes() {
        return 0;
    }

    /** Returns about how much more new data it can take. It is asked under the engine's lock, so it waits for no write. */
    default long freeBytes() {
        return Long.MAX_VALUE;
    }

    /** Returns the machines that each keep this log, or none if only this one does. */
    default List<MemberInfo> members() {
        return List.of();
    }

    /** Describes a copy of the log with every change so far. What it names stays until it is released. */
    CompletableFuture<Snapshot> snapshot(CompletionStage<?> released);

    /** Has a listener told if the log stops after a failure. */
    void onFailure(Consumer<Throwable> listener);

    /** Syncs and confirms what was accepted, then releases everything. */
    @Override
    void close();
}
