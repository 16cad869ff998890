package io.lanner.net.client;

import io.lanner.net.transport.EventLoops;
import io.lanner.net.wire.Frames;
import io.lanner.spi.message.Envelope;
import io.lanner.support.Threads;
import java.util.concurrent.CompletableFuture;

/** Makes senders wait while too much is unanswered, so that their messages do not fill the heap. Thread-safe. */
final class SendWindow {
    private static final int MAX_BYTES = 16 << 20;

    private long bytes;

    /** Takes room for a message until its send ends, which it does at the latest when the URL's timeout has passed. */
    void acquire(Envelope message, CompletableFuture<Void> sent) {
        long size = Frames.CALL_OVERHEAD_BYTES + message.size();
        take(size);
        var unused = sent.whenComplete((nothing, failure) -> release(size));
    }

    private synchronized void take(long size) {
        if (bytes >= MAX_BYTES && !EventLoops.isLoopThread()) {
            Threads.waitUntil(this, () -> bytes < MAX_BYTES);
        }
        bytes += size;
    }

    private synchronized void release(long size) {
        if (bytes >= MAX_BYTES) {
            notifyAll();
        }
        bytes -= size;
    }
}
