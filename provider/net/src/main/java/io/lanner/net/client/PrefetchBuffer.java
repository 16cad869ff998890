package io.lanner.net.client;

import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session's prefetched messages, and the deliveries of them that the manager has not been told of. It is told before
 * any other call but a send, and within a tick. Its monitor guards it, and its readers' batches and windows.
 */
final class PrefetchBuffer {
    /** A batch that is still there after two of these is released. */
    private static final long TICK_MS = 25;

    /** One reader's messages, from one answer. */
    private static final class Batch {
        final Deque<Received> messages;
        final Connection connection;
        boolean old;

        Batch(List<Received> messages, Connection connection) {
            this.messages = new ArrayDeque<>(messages);
            this.connection = connection;
        }
    }

    /** Deliveries in a row from one batch into one scope, and whether an acknowledgment of that scope has followed. */
    private static final class Run {
        final RemoteReader reader;
        final Batch batch;
        final Scope scope;
        int count;
        boolean acknowledged;

        Run(RemoteReader reader, Batch batch, Scope scope) {
            this.reader = reader;
            this.batch = batch;
            this.scope = scope;
        }

        boolean isOf(Batch otherBatch, Scope otherScope) {
            return batch.equals(otherBatch) && scope.equals(otherScope);
        }
    }

    private final SessionState session;
    private final Map<RemoteReader, Batch> batches = new HashMap<>();
    private final Deque<Run> unreported = new ArrayDeque<>();
    private boolean ticking;

    PrefetchBuffer(SessionState session) {
        this.session = session;
    }

    synchronized boolean has(RemoteReader reader) {
        return batches.containsKey(reader);
    }

    synchronized int window(RemoteReader reader) {
        return reader.window.next();
    }

    /**
     * Takes an answer's messages, unless the reader has released its messages since it asked. Only the loop calls it.
     */
    synchronized void add(RemoteReader reader, long releasesBefore, List<Received> messages, Connection connection) {
        if (reader.releases() == releasesBefore) {
            batches.put(reader, new Batch(messages, connection));
            reader.window.delivered(messages.size(), 0);
            tickLater();
        }
    }

    synchronized void deliveredSingly(RemoteReader reader, Scope scope, long roundTripNs) {
        // A branch is completed through any session, so there would be no call to report its deliveries before.
        if (!(scope instanceof BranchId)) {
            reader.window.delivered(1, roundTripNs);
        }
    }

    synchronized @Nullable Received inspect(RemoteReader reader) {
        Batch batch = batches.get(reader);
        return batch == null ? null : batch.messages.element();
    }

    /** Delivers a reader's next message, or returns null if it has none here. */
    synchronized @Nullable Received deliver(RemoteReader reader, Scope scope) {
        Batch batch = batches.get(reader);
        if (batch == null) {
            return null;
        }
        if (scope instanceof BranchId) {
            release(reader);
            return null;
        }
        Run last = unreported.peekLast();
        if (last == null || last.acknowledged || !last.isOf(batch, scope)) {
            last = new Run(reader, batch, scope);
            unreported.add(last);
        }
        last.count++;
        if (batch.messages.size() == 1) {
            batches.remove(reader);
        }
        return batch.messages.remove();
    }

    /**
     * Has an acknowledgment follow the last deliveries, if they are in that work and unreported. Tells whether it will.
     */
    synchronized boolean acknowledge(Scope.Local work) {
        Run last = unreported.peekLast();
        if (last == null || !last.scope.equals(work)) {
            return false;
        }
        unreported.removeLast();
        Run before = unreported.peekLast();
        if (before != null && before.acknowledged && before.isOf(last.batch, work)) {
            before.count += last.count;
        } else {
            last.acknowledged = true;
            unreported.add(last);
        }
        return true;
    }

    synchronized void report() {
        for (Run run = unreported.poll(); run != null; run = unreported.poll()) {
            var unusedReport = session.client.submit(new Report(run));
            if (run.acknowledged) {
                var unusedAcknowledgment = session.client.submit(session.work.acknowledge((Scope.Local) run.scope));
            }
        }
    }

    /** Drops what a reader has, as the caller is about to tell the manager to take it back. */
    synchronized void drop(RemoteReader reader) {
        reader.release();
        if (batches.remove(reader) != null) {
            reader.window.reset();
        }
    }

    /** Releases everything, so that it stays behind the messages that a rollback returns. */
    synchronized void releaseAll() {
        List.copyOf(batches.keySet()).forEach(this::release);
    }

    /**
     * The manager has put everything back. The reports find that their connection is gone, and mark their work
     * rollback-only.
     */
    synchronized void lose() {
        batches.keySet().forEach(reader -> reader.window.reset());
        batches.clear();
        report();
    }

    private void release(RemoteReader reader) {
        var unused = session.readers.release(reader.id);
    }

    private void tickLater() {
        if (!ticking) {
            ticking = true;
            session.client.after(TICK_MS, this::tick);
        }
    }

    private synchronized void tick() {
        ticking = false;
        report();
        Map.copyOf(batches).forEach((reader, batch) -> {
            if (batch.old) {
                release(reader);
            }
            batch.old = true;
        });
        if (!batches.isEmpty()) {
            tickLater();
        }
    }

    /** Tells the manager of a run. Work that it does not reach has messages missing, and must not commit. */
    private final class Report extends ClientRequest<Void> {
        private final Run run;

        Report(Run run) {
            super(PrefetchBuffer.this.session);
            this.run = run;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            if (!connection.equals(run.batch.connection)) {
                throw rolledBack();
            }
            session.work.opened(run.scope);
            return Operations.DELIVER_PREFETCHED.with(run.reader.remoteId(), run.scope, run.count);
        }

        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            throw rolledBack();
        }

        @Override
        public void refused(RuntimeException refusal) {
            session.work.markRollbackOnly(run.scope);
            super.refused(refusal);
        }

        @Override
        public void lost(MessageQueueException cause) {
            result.completeExceptionally(cause);
        }
    }
}
