package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lanner.api.InDoubt;
import io.lanner.spi.session.BranchControl;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import io.lanner.support.Causes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.transaction.xa.XAException;

/** The XA side of a {@link Client}. Completing a branch needs no open client. */
final class ClientBranches implements BranchControl {
    private final Client client;
    private final Guard guard;
    private final Branches branches;
    private final Storage storage;

    ClientBranches(Client client, Engine engine) {
        this.client = client;
        this.guard = engine.guard;
        this.branches = engine.branches;
        this.storage = engine.storage;
    }

    @Override
    public CompletableFuture<Void> start(BranchId id, int timeoutSeconds) {
        return client.run(() -> branches.start(id, timeoutSeconds, client));
    }

    @Override
    public CompletableFuture<Void> join(BranchId id) {
        return client.run(() -> own(id).join(id, client));
    }

    @Override
    public CompletableFuture<Void> end(BranchId id, boolean failed) {
        return run(() -> own(id).end(id, failed, client));
    }

    @Override
    public CompletableFuture<Void> check(BranchId id, boolean failed) {
        return run(() -> own(id).check(id, failed));
    }

    @Override
    public CompletableFuture<Boolean> prepare(BranchId id) {
        return complete(id, () -> branches.prepare(id));
    }

    @Override
    public CompletableFuture<Void> commit(BranchId id, boolean onePhase) {
        return onePhase
                ? guard.serve(() -> branches.commitOnePhase(id, client, Receipts.NO_TICKET))
                : complete(id, () -> branches.commitPrepared(id)).exceptionallyCompose(this::vouchForAbsence);
    }

    @Override
    public CompletableFuture<Void> rollback(BranchId id) {
        return complete(id, () -> branches.rollback(id));
    }

    @Override
    public CompletableFuture<List<BranchId>> prepared() {
        return guard.serve(() -> {
            List<BranchId> prepared = branches.prepared(client.rights);
            return storage.whenCurrent().thenApply(current -> prepared);
        });
    }

    @Override
    public CompletableFuture<List<InDoubt>> inDoubt() {
        return administer(() -> completedFuture(branches.inDoubt()));
    }

    @Override
    public CompletableFuture<Void> decide(BranchId id, boolean commit) {
        return administer(() -> branches.decide(id, commit));
    }

    @Override
    public CompletableFuture<Void> forget(BranchId id) {
        return guard.serve(() -> branches.heuristics.forget(id, client.rights));
    }

    /** Any call about a branch would tell its heuristic outcome. */
    private Branches own(BranchId id) {
        branches.heuristics.checkIsOwn(id, client.rights);
        return branches;
    }

    /** A transaction manager takes a branch that is unknown, as one that is not listed, to have been committed. */
    private CompletableFuture<Void> vouchForAbsence(Throwable failure) {
        boolean isUnknown =
                Causes.of(failure) instanceof BranchException refusal && refusal.xaCode() == XAException.XAER_NOTA;
        return isUnknown ? storage.whenCurrent().thenCompose(current -> failedFuture(failure)) : failedFuture(failure);
    }

    private <T> CompletableFuture<T> complete(BranchId id, Supplier<CompletableFuture<T>> call) {
        return guard.serve(() -> {
            branches.checkMayComplete(id, client.rights);
            return call.get();
        });
    }

    private <T> CompletableFuture<T> administer(Supplier<CompletableFuture<T>> call) {
        return guard.serve(() -> {
            client.rights.checkAdministrator();
            return call.get();
        });
    }

    private CompletableFuture<Void> run(Runnable call) {
        return guard.serve(() -> {
            call.run();
            return Futures.done();
        });
    }
}
