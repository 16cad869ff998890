package io.lanner.net.client;

import io.lanner.api.Delivery;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.flow.SilenceWatch;
import io.lanner.net.flow.UnconfirmedDeliveries;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A session's prefetched messages, and the deliveries of them that the manager has not been told of. It is told before
 * any other call but a send, within a tick, and at once of a recoverable message that is acknowledged.
 * Its monitor guards it, and its readers' batches and windows.
 */
final class PrefetchBuffer {
    private static final long TICK_MS = 25;

    /** A batch is released when its consumer has taken nothing of it for so many ticks, and in any case at the second age. */
    private static final int MAX_IDLE_TICKS = 3;

    private static final int MAX_TICKS = 10;

    /** One reader's messages, from one answer. */
    private static final class Batch {
        final Deque<Received> messages;
        final Connection connection;
        int ticks;
        int idleTicks;

        Batch(List<Received> messages, Connection connection) {
            this.messages = new ArrayDeque<>(messages);
            this.connection = connection;
        }
    }

    /** Deliveries in a row from one batch into one scope, which is none for those that are acknowledged. */
    private static final class Run {
        final RemoteReader reader;
        final Batch batch;
        final Scope scope;
        final List<Long> lookupIds = new ArrayList<>(1);

        /** Whether an acknowledgment of its last message may wait for the tick. */
        boolean mayWait;

        Run(RemoteReader reader, Batch batch, Scope scope) {
            this.reader = reader;
            this.batch = batch;
            this.scope = scope;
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
        if (batch.messages.size() == 1) {
            batches.remove(reader);
        }
        batch.idleTicks = 0;
        Received message = batch.messages.remove();
        // After a batch's last message, the next takes a claim, and the report leaves with that.
        boolean mayWait = reader.spec.dupsOk() || message.delivery() == Delivery.EXPRESS || batch.messages.isEmpty();
        addToRun(reader, batch, scope, message.lookupId(), mayWait);
        return message;
    }

    /** Turns the last delivery into an acknowledged one, if it is in that work and unreported. Tells whether it has. */
    synchronized boolean acknowledge(Scope.Local work) {
        Run last = unreported.peekLast();
        if (last == null || !last.scope.equals(work)) {
            return false;
        }
        unreported.removeLast();
        last.lookupIds.forEach(lookupId -> addToRun(last.reader, last.batch, Scope.NONE, lookupId, last.mayWait));
        return true;
    }

    synchronized void report() {
        for (Run run = unreported.poll(); run != null; run = unreported.poll()) {
            Report report = new Report(run);
            if (report.written != null) {
                run.reader.acknowledging(report.written);
            }
            var unused = session.client.submit(report);
        }
    }

    private void addToRun(RemoteReader reader, Batch batch, Scope scope, long lookupId, boolean mayWait) {
        Run last = unreported.peekLast();
        if (last == null || !last.batch.equals(batch) || !last.scope.equals(scope)) {
            last = new Run(reader, batch, scope);
            unreported.add(last);
        }
        last.lookupIds.add(lookupId);
        last.mayWait = mayWait;
        if (Scope.NONE.equals(scope) && !mayWait) {
            report();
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
            // A consumer that waits for its acknowledgments takes longer, and releasing what it is working through
            // would reorder that.
            batch.ticks++;
            batch.idleTicks++;
            if (batch.idleTicks >= MAX_IDLE_TICKS || batch.ticks >= MAX_TICKS) {
                release(reader);
            }
        });
        if (!batches.isEmpty()) {
            tickLater();
        }
    }

    /** Tells the manager of a run. Work that it does not reach has messages missing, and must not commit. */
    private final class Report extends ClientRequest<Void> {
        private final Run run;
        private final UnconfirmedDeliveries.Messages messages;

        /** Completes when it is in the socket, or will not get there. Null if no delivery waits for that. */
        private final @Nullable CompletableFuture<Void> written;

        Report(Run run) {
            super(PrefetchBuffer.this.session);
            this.run = run;
            this.messages = run.reader.messages(run.lookupIds);
            this.written = Scope.NONE.equals(run.scope) && !run.mayWait ? new CompletableFuture<>() : null;
            if (written != null) {
                var unused = result.whenComplete((nothing, failure) -> written.complete(null));
            }
        }

        @Override
        void transmit(Connection connection) {
            if (!connection.equals(run.batch.connection)) {
                missedItsConnection();
                var unused = session.acknowledgeAgain(connection);
                return;
            }
            super.transmit(connection);
            CompletableFuture<Void> awaited = written;
            if (awaited != null) {
                connection.whenWritten(() -> awaited.complete(null));
                session.client.silence.add(awaited, SilenceWatch.BRIEF_MS, () -> {
                    // The socket takes nothing more, so the consumer goes on without the rest.
                    release(run.reader);
                    awaited.complete(null);
                });
            }
        }

        @Override
        Call<Void> prepare(Connection connection) {
            session.work.opened(run.scope);
            session.work.delivered(run.scope, messages);
            return Operations.DELIVER_PREFETCHED.with(run.reader.remoteId(), run.scope, run.lookupIds.size());
        }

        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            missedItsConnection();
            return true;
        }

        @Override
        public void refused(RuntimeException refusal) {
            session.work.markRollbackOnly(run.scope);
            super.refused(refusal);
        }

        @Override
        public void lost(MessageQueueException cause) {
            session.unconfirmed.reportLost(messages);
            if (Scope.NONE.equals(run.scope)) {
                session.unconfirmed.acknowledgmentLost(messages);
            }
            result.completeExceptionally(cause);
        }

        private void missedItsConnection() {
            session.work.delivered(run.scope, messages);
            session.work.markRollbackOnly(run.scope);
            lost(rolledBack());
        }
    }
}
