package io.lanner.net;

import io.lanner.api.InDoubt;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** A reconnecting port's XA calls. None waits out an outage, as a transaction manager has its own retries. Thread-safe. */
final class RemoteBranches implements BranchControl {
    private final RemotePort port;

    RemoteBranches(RemotePort port) {
        this.port = port;
    }

    @Override
    public CompletableFuture<Void> start(BranchId id, int timeoutSeconds) {
        return enter(Operations.XA_START.with(id, timeoutSeconds));
    }

    @Override
    public CompletableFuture<Void> join(BranchId id) {
        return enter(Operations.XA_JOIN.with(id));
    }

    @Override
    public CompletableFuture<Void> end(BranchId id, boolean failed) {
        return call(id, Operations.XA_END.with(id, failed));
    }

    @Override
    public CompletableFuture<Void> check(BranchId id, boolean failed) {
        return call(id, Operations.XA_CHECK.with(id, failed));
    }

    @Override
    public CompletableFuture<Boolean> prepare(BranchId id) {
        return call(id, Operations.XA_PREPARE.with(id));
    }

    @Override
    public CompletableFuture<Void> commit(BranchId id, boolean onePhase) {
        return onePhase
                ? port.submitEvenIfClosed(state -> new OnePhaseCommit(state, id))
                : call(null, Operations.XA_COMMIT.with(id, false));
    }

    @Override
    public CompletableFuture<Void> rollback(BranchId id) {
        return call(id, Operations.XA_ROLLBACK.with(id));
    }

    @Override
    public CompletableFuture<List<BranchId>> prepared() {
        return call(null, Operations.XA_PREPARED.with());
    }

    @Override
    public CompletableFuture<List<InDoubt>> inDoubt() {
        return call(null, Operations.XA_IN_DOUBT.with());
    }

    @Override
    public CompletableFuture<Void> decide(BranchId id, boolean commit) {
        return call(null, Operations.XA_DECIDE.with(id, commit));
    }

    @Override
    public CompletableFuture<Void> forget(BranchId id) {
        return call(null, Operations.XA_FORGET.with(id));
    }

    /** Makes a call that puts the port to work in a branch. */
    private CompletableFuture<Void> enter(Call<Void> call) {
        return port.state.submit(new BranchRequest<>(port.state, null, call));
    }

    /** Makes a call that needs no open port. The branch is null if the call concerns none that could be unprepared. */
    private <R> CompletableFuture<R> call(@Nullable BranchId branch, Call<R> call) {
        return port.submitEvenIfClosed(state -> new BranchRequest<>(state, branch, call));
    }

    private static final class BranchRequest<R> extends Request<R> {
        private final @Nullable BranchId branch;
        private final Call<R> call;

        BranchRequest(PortState port, @Nullable BranchId branch, Call<R> call) {
            super(port);
            this.branch = branch;
            this.call = call;
        }

        @Override
        Call<R> prepare(Connection connection) {
            return call;
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            if (state == Link.State.AWAY) {
                giveUp(port.link.problem());
            }
            return state == Link.State.AWAY;
        }

        @Override
        void giveUp(MessageQueueException why) {
            if (branch != null) {
                port.link.lostBranches.add(branch);
            }
            refused(why);
        }

        @Override
        public void lost(MessageQueueException cause) {
            giveUp(outcomeUnknown(cause));
        }
    }

    /** It does wait if its answer is lost, since nothing but its receipt could ever tell the outcome. */
    private static final class OnePhaseCommit extends TicketedRequest {
        private final BranchId branch;

        OnePhaseCommit(PortState port, BranchId branch) {
            super(port);
            this.branch = branch;
        }

        @Override
        Call<Void> withTicket(long ticket) {
            return Operations.COMMIT_ONCE.with(ticket, branch);
        }

        @Override
        boolean endsWithoutConnection(Link.State state) {
            boolean ends = state == Link.State.AWAY && ticket() == 0;
            if (ends) {
                giveUp(port.link.problem());
            }
            return ends;
        }

        @Override
        void giveUp(MessageQueueException why) {
            port.link.lostBranches.add(branch);
            super.giveUp(why);
        }

        @Override
        RuntimeException unapplied(boolean restarted, boolean overtaken) {
            port.link.lostBranches.add(branch);
            return new BranchException(
                    XAException.XA_RBCOMMFAIL,
                    "The connection was lost before branch " + branch + " was committed, so it is rolled back.");
        }
    }
}
