package io.lanner.log;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.admin.Snapshot;
import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A log in the heap, for applications' unit tests. It refuses new data past a limit, as a full disk would. */
public final class MemoryLog implements Log {
    private final NavigableMap<Long, byte[]> records = new TreeMap<>();
    private final long limitBytes;
    private volatile long bytes;

    public MemoryLog(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    @Override
    public synchronized void replay(Visitor visitor) {
        records.forEach(visitor::visit);
    }

    @Override
    public synchronized byte[] read(long key) {
        byte[] value = records.get(key);
        if (value == null) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED, "Record " + key + " is not in the log.");
        }
        return value;
    }

    @Override
    public byte[] readBeginning(long key) {
        return read(key);
    }

    @Override
    public synchronized CompletableFuture<Void> append(Change change) {
        if (change.isNewData()
                && bytes
                                + change.steps().stream()
                                        .mapToLong(Change.Step::length)
                                        .sum()
                        > limitBytes) {
            return failedFuture(new MessageQueueException(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "A memory: queue manager holds at most " + limitBytes
                            + " bytes. Receive messages, or use embedded:DIRECTORY."));
        }
        long held = bytes;
        for (Change.Step step : change.steps()) {
            byte[] previous = step.isDelete() ? records.remove(step.key()) : records.put(step.key(), join(step));
            held += step.length() - (previous == null ? 0 : previous.length);
        }
        bytes = held;
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> note(long key, long value) {
        return append(new Change().put(key, value));
    }

    @Override
    public CompletableFuture<Void> noteDelete(long key) {
        return append(new Change().delete(key));
    }

    @Override
    public CompletableFuture<Snapshot> snapshot(CompletionStage<?> released) {
        return failedFuture(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER.because("A memory: queue manager has no files to copy."));
    }

    @Override
    public long heapBytes() {
        return bytes;
    }

    @Override
    public long freeBytes() {
        return limitBytes - bytes;
    }

    @Override
    public void onFailure(Consumer<Throwable> listener) {
        // It cannot fail.
    }

    @Override
    public synchronized void close() {
        records.clear();
    }

    private static byte[] join(Change.Step step) {
        ByteBuffer value = ByteBuffer.allocate(Math.toIntExact(step.length()));
        step.pieces().forEach(value::put);
        return value.array();
    }
}
