package io.lanner.net.client;

import io.lanner.api.InDoubt;
import io.lanner.api.MessageQueueException;
import io.lanner.net.dial.Connection;
import io.lanner.net.wire.Call;
import io.lanner.net.wire.Operations;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/**
 * A reconnecting session's XA calls. None waits out an outage, as a transaction manager has its own retries.
 * Thread-safe.
 */
final class RemoteBranches implements BranchControl {
    private final RemoteSession session;

    RemoteBranches(RemoteSession session) {
        this.session = session;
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
                ? session.submitEvenIfClosed(state -> new OnePhaseCommit(state, id))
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

    /** Makes a call that puts the session to work in a branch. */
    private CompletableFuture<Void> enter(Call<Void> call) {
        return session.state.submit(new BranchRequest<>(session.state, null, call));
    }

    /**
     * Makes a call that needs no open session. The branch is null if the call concerns none that could be unprepared.
     */
    private <R> CompletableFuture<R> call(@Nullable BranchId branch, Call<R> call) {
        return session.submitEvenIfClosed(state -> new BranchRequest<>(state, branch, call));
    }

    private static final class BranchRequest<R> extends ClientRequest<R> {
        private final @Nullable BranchId branch;
        private final Call<R> call;

        BranchRequest(SessionState session, @Nullable BranchId branch, Call<R> call) {
            super(session);
            this.branch = branch;
            this.call = call;
        }

        @Override
        Call<R> prepare(Connection connection) {
            return call;
        }

        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            if (state == ReconnectingClient.State.DISCONNECTED) {
                giveUp(session.client.problem());
            }
            return state == ReconnectingClient.State.DISCONNECTED;
        }

        @Override
        void giveUp(MessageQueueException why) {
            if (branch != null) {
                session.client.lostBranches.add(branch);
            }
            refused(why);
        }

        @Override
        public void lost(MessageQueueException cause) {
            giveUp(outcomeUnknown(cause));
        }
    }

    /**
     * It does wait if its answer is lost, since nothing but the list of applied requests could ever tell the outcome.
     */
    private static final class OnePhaseCommit extends NumberedRequest {
        private final BranchId branch;

        OnePhaseCommit(SessionState session, BranchId branch) {
            super(session);
            this.branch = branch;
        }

        @Override
        Call<Void> withRequestId(long requestId) {
            return Operations.COMMIT_ONCE.with(requestId, branch);
        }

        @Override
        boolean endsWithoutConnection(ReconnectingClient.State state) {
            boolean ends = state == ReconnectingClient.State.DISCONNECTED && requestId() == 0;
            if (ends) {
                giveUp(session.client.problem());
            }
            return ends;
        }

        @Override
        void giveUp(MessageQueueException why) {
            session.client.lostBranches.add(branch);
            super.giveUp(why);
        }

        @Override
        RuntimeException unapplied(boolean restarted, boolean overtaken) {
            session.client.lostBranches.add(branch);
            return new BranchException(
                    XAException.XA_RBCOMMFAIL,
                    "The connection was lost before branch " + branch + " was committed, so it is rolled back.");
        }
    }
}
