package io.lanner.engine;

import io.lanner.api.InDoubt;
import io.lanner.log.Change;
import io.lanner.spi.DeniedException;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** What operators decided about prepared branches, kept until each transaction manager has been told and forgets it. */
final class Heuristics {
    /** One decision, the id of its record, and the user who started its branch. */
    record Decision(long recordId, BranchId branch, long sinceMs, boolean committed, String user) {
        InDoubt.State state() {
            return committed ? InDoubt.State.HEURISTICALLY_COMMITTED : InDoubt.State.HEURISTICALLY_ROLLED_BACK;
        }
    }

    private final Storage storage;
    private final Map<BranchId, Decision> decisions = new LinkedHashMap<>();

    Heuristics(Storage storage) {
        this.storage = storage;
    }

    void add(Decision decision) {
        decisions.put(decision.branch(), decision);
    }

    boolean has(BranchId id) {
        return decisions.containsKey(id);
    }

    Stream<BranchId> seenBy(Rights rights) {
        return decisions.values().stream()
                .filter(decision -> rights.actsFor(decision.user()))
                .map(Decision::branch);
    }

    /** Keeps one user from learning or forgetting what became of another's branch. */
    void checkIsOwn(BranchId id, Rights rights) {
        Decision decision = decisions.get(id);
        if (decision != null && !rights.actsFor(decision.user())) {
            throw new DeniedException("Branch " + id
                    + " is another user's. Only that user and administrators can complete or forget it.");
        }
    }

    /** Throws the heuristic outcome of a branch that has one. */
    void report(BranchId id) {
        Decision decision = decisions.get(id);
        if (decision != null) {
            throw new BranchException(
                    decision.committed() ? XAException.XA_HEURCOM : XAException.XA_HEURRB,
                    "An operator has " + (decision.committed() ? "committed" : "rolled back") + " branch " + id + ".");
        }
    }

    CompletableFuture<Void> forget(BranchId id, Rights rights) {
        checkIsOwn(id, rights);
        Decision decision = decisions.get(id);
        if (decision == null) {
            throw new BranchException(XAException.XAER_NOTA, "Branch " + id + " was not completed heuristically.");
        }
        return storage.write(
                new Change().delete(Records.key(decision.recordId())), () -> decisions.remove(id), () -> {});
    }

    Stream<InDoubt> describe() {
        return decisions.values().stream()
                .map(decision -> new InDoubt(
                        decision.branch().toString(),
                        decision.state(),
                        0,
                        0,
                        Instant.ofEpochMilli(decision.sinceMs())));
    }
}
