package io.lanner.net;

import io.lanner.api.InDoubt;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A client's XA calls. */
abstract class CallingBranches implements BranchControl {
    /** Makes a call that puts the port to work in a branch. */
    abstract CompletableFuture<Void> enter(Call<Void> call);

    /** Makes a call that needs no open port. The branch is null if the call concerns none that could be unprepared. */
    abstract <R> CompletableFuture<R> call(@Nullable BranchId branch, Call<R> call);

    @Override
    public final CompletableFuture<Void> start(BranchId id, int timeoutSeconds) {
        return enter(Operations.XA_START.with(id, timeoutSeconds));
    }

    @Override
    public final CompletableFuture<Void> join(BranchId id) {
        return enter(Operations.XA_JOIN.with(id));
    }

    @Override
    public final CompletableFuture<Void> end(BranchId id, boolean failed) {
        return call(id, Operations.XA_END.with(id, failed));
    }

    @Override
    public final CompletableFuture<Void> check(BranchId id, boolean failed) {
        return call(id, Operations.XA_CHECK.with(id, failed));
    }

    @Override
    public final CompletableFuture<Boolean> prepare(BranchId id) {
        return call(id, Operations.XA_PREPARE.with(id));
    }

    @Override
    public CompletableFuture<Void> commit(BranchId id, boolean onePhase) {
        return call(onePhase ? id : null, Operations.XA_COMMIT.with(id, onePhase));
    }

    @Override
    public final CompletableFuture<Void> rollback(BranchId id) {
        return call(id, Operations.XA_ROLLBACK.with(id));
    }

    @Override
    public final CompletableFuture<List<BranchId>> prepared() {
        return call(null, Operations.XA_PREPARED.with());
    }

    @Override
    public final CompletableFuture<List<InDoubt>> inDoubt() {
        return call(null, Operations.XA_IN_DOUBT.with());
    }

    @Override
    public final CompletableFuture<Void> decide(BranchId id, boolean commit) {
        return call(null, Operations.XA_DECIDE.with(id, commit));
    }

    @Override
    public final CompletableFuture<Void> forget(BranchId id) {
        return call(null, Operations.XA_FORGET.with(id));
    }
}
