package io.lanner.engine;

import io.lanner.api.InDoubt;
import io.lanner.spi.BranchException;
import io.lanner.spi.BranchId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** What operators decided about prepared branches, kept until each transaction manager has been told and forgets it. */
final class Heuristics {
    /** One decision, and the id of its record. */
    record Decision(long recordId, BranchId branch, long sinceMs, boolean committed) {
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

    Set<BranchId> branches() {
        return decisions.keySet();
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

    CompletableFuture<Void> forget(BranchId id) {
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
