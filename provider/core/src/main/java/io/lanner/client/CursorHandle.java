package io.lanner.client;

import io.lanner.api.Cursor;
import io.lanner.api.ErrorCode;
import io.lanner.support.Threads;
import org.jspecify.annotations.Nullable;

/** A cursor: a reader of its own, which one read at a time may use. */
final class CursorHandle implements Cursor {
    private final QueueHandle queue;
    private final long reader;
    private @Nullable PendingRead user;
    private boolean closed;

    CursorHandle(QueueHandle queue, long reader) {
        this.queue = queue;
        this.reader = reader;
    }

    static CursorHandle of(Cursor cursor, QueueHandle queue) {
        if (cursor instanceof CursorHandle own && own.queue.equals(queue)) {
            return own;
        }
        throw ErrorCode.MQ_ERROR_INVALID_HANDLE.because("The cursor was not made by this open queue.");
    }

    /** Returns the reader, for one read. */
    synchronized long acquire(PendingRead read) {
        if (closed) {
            throw Answers.closed("cursor");
        }
        if (user != null) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_CURSOR_ACTION.because(
                    "The cursor has a read pending. Wait for that to complete, or use another cursor.");
        }
        user = read;
        return reader;
    }

    synchronized void release() {
        user = null;
    }

    @Override
    public void close() {
        PendingRead read;
        synchronized (this) {
            closed = true;
            read = user;
        }
        if (read != null) {
            read.cancelOrAwait();
        }
        Threads.awaitQuietly(queue.manager.session.closeReader(reader));
        queue.forget(this);
    }
}
