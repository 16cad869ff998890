package io.lanner.net;

import io.lanner.api.MessageQueueException;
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
 * A port's messages that came before they were asked for, and the deliveries of them that the manager has not been told of. It
 * is told before any other call but a send, and within a tick. Its monitor guards it, and its readers' supplies and paces.
 */
final class ReadAhead {
    /** A supply that is still there after two of these is given back. */
    private static final long TICK_MS = 25;

    /** One reader's messages, from one answer. */
    static final class Supply {
        final Deque<Received> messages;
        final Connection connection;
        boolean old;

        Supply(List<Received> messages, Connection connection) {
            this.messages = new ArrayDeque<>(messages);
            this.connection = connection;
        }
    }

    /** Deliveries in a row from one supply into one scope, and whether an acknowledgment of that scope has followed. */
    private static final class Run {
        final RemoteReader reader;
        final Supply supply;
        final Scope scope;
        int count;
        boolean acknowledged;

        Run(RemoteReader reader, Supply supply, Scope scope) {
            this.reader = reader;
            this.supply = supply;
            this.scope = scope;
        }

        boolean isOf(Supply otherSupply, Scope otherScope) {
            return supply.equals(otherSupply) && scope.equals(otherScope);
        }
    }

    private final PortState port;
    private final Map<RemoteReader, Supply> supplies = new HashMap<>();
    private final Deque<Run> unreported = new ArrayDeque<>();
    private boolean ticking;

    ReadAhead(PortState port) {
        this.port = port;
    }

    synchronized boolean has(RemoteReader reader) {
        return supplies.containsKey(reader);
    }

    synchronized int window(RemoteReader reader) {
        return reader.pace.window();
    }

    /** Takes an answer's messages, unless the reader has let go since it asked. Only the loop calls it. */
    synchronized void supply(RemoteReader reader, long releasesBefore, List<Received> messages, Connection connection) {
        if (reader.releases() == releasesBefore) {
            supplies.put(reader, new Supply(messages, connection));
            reader.pace.supplied(messages.size(), 0);
            tickLater();
        }
    }

    synchronized void deliveredSingly(RemoteReader reader, Scope scope, long roundTripNs) {
        // A branch is completed through any port, so there would be no call to report its deliveries before.
        if (!(scope instanceof BranchId)) {
            reader.pace.supplied(1, roundTripNs);
        }
    }

    synchronized @Nullable Received inspect(RemoteReader reader) {
        Supply supply = supplies.get(reader);
        return supply == null ? null : supply.messages.element();
    }

    /** Delivers a reader's next message, or returns null if it has none here. */
    synchronized @Nullable Received deliver(RemoteReader reader, Scope scope) {
        Supply supply = supplies.get(reader);
        if (supply == null) {
            return null;
        }
        if (scope instanceof BranchId) {
            giveBack(reader);
            return null;
        }
        Run last = unreported.peekLast();
        if (last == null || last.acknowledged || !last.isOf(supply, scope)) {
            last = new Run(reader, supply, scope);
            unreported.add(last);
        }
        last.count++;
        if (supply.messages.size() == 1) {
            supplies.remove(reader);
        }
        return supply.messages.remove();
    }

    /** Has an acknowledgment follow the last deliveries, if they are in that work and unreported. Tells whether it will. */
    synchronized boolean acknowledge(Scope.Local work) {
        Run last = unreported.peekLast();
        if (last == null || !last.scope.equals(work)) {
            return false;
        }
        unreported.removeLast();
        Run before = unreported.peekLast();
        if (before != null && before.acknowledged && before.isOf(last.supply, work)) {
            before.count += last.count;
        } else {
            last.acknowledged = true;
            unreported.add(last);
        }
        return true;
    }

    synchronized void report() {
        for (Run run = unreported.poll(); run != null; run = unreported.poll()) {
            var unusedReport = port.link.submit(new Report(run));
            if (run.acknowledged) {
                var unusedAcknowledgment = port.link.submit(port.work.acknowledge((Scope.Local) run.scope));
            }
        }
    }

    /** Drops what a reader has, as the caller is about to tell the manager to take it back. */
    synchronized void drop(RemoteReader reader) {
        reader.letGo();
        if (supplies.remove(reader) != null) {
            reader.pace.reset();
        }
    }

    /** Gives everything back, so that it stays behind the messages that a rollback returns. */
    synchronized void giveBackAll() {
        List.copyOf(supplies.keySet()).forEach(this::giveBack);
    }

    /** The manager has put everything back. The reports find that their connection is gone, and spoil their work. */
    synchronized void lose() {
        supplies.keySet().forEach(reader -> reader.pace.reset());
        supplies.clear();
        report();
    }

    private void giveBack(RemoteReader reader) {
        var unused = port.readers.release(reader.id);
    }

    private void tickLater() {
        if (!ticking) {
            ticking = true;
            port.link.after(TICK_MS, this::tick);
        }
    }

    private synchronized void tick() {
        ticking = false;
        report();
        Map.copyOf(supplies).forEach((reader, supply) -> {
            if (supply.old) {
                giveBack(reader);
            }
            supply.old = true;
        });
        if (!supplies.isEmpty()) {
            tickLater();
        }
    }

    /** Tells the manager of a run. Work that it does not reach has messages missing, and must not commit. */
    private final class Report extends Request<Void> {
        private final Run run;

        Report(Run run) {
            super(ReadAhead.this.port);
            this.run = run;
        }

        @Override
        Call<Void> prepare(Connection connection) {
            if (!connection.equals(run.supply.connection)) {
                throw rolledBack();
            }
            port.work.opened(run.scope);
            return Operations.DELIVER_AHEAD.with(run.reader.remoteId(), run.scope, run.count);
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            throw rolledBack();
        }

        @Override
        public void refused(RuntimeException refusal) {
            port.work.spoil(run.scope);
            super.refused(refusal);
        }

        @Override
        public void lost(MessageQueueException cause) {
            result.completeExceptionally(cause);
        }
    }
}
