package io.lanner.net;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** A reconnecting port's XA calls. None waits out an outage, as a transaction manager has its own retries. Thread-safe. */
final class RemoteBranches extends CallingBranches {
    private final RemotePort port;

    RemoteBranches(RemotePort port) {
        this.port = port;
    }

    @Override
    CompletableFuture<Void> enter(Call<Void> call) {
        return port.state.submit(new BranchRequest<>(port.state, null, call));
    }

    @Override
    <R> CompletableFuture<R> call(@Nullable BranchId branch, Call<R> call) {
        return port.submitEvenIfClosed(state -> new BranchRequest<>(state, branch, call));
    }

    @Override
    public CompletableFuture<Void> commit(BranchId id, boolean onePhase) {
        return onePhase ? port.submitEvenIfClosed(state -> new OnePhaseCommit(state, id)) : super.commit(id, false);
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
            giveUp(FailureCodec.outcomeUnknown(cause));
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
