package io.lanner.spi.session;

import io.lanner.api.InDoubt;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The XA branches of a queue manager. Refusals are {@link BranchException}s. */
public interface BranchControl {
    /**
     * Begins a branch, with the caller working in it.
     *
     * @param timeoutSeconds when to roll it back unless it is prepared; 0 for not while this session is open
     */
    CompletableFuture<Void> start(BranchId id, int timeoutSeconds);

    /** Adds the caller to those working in a branch. */
    CompletableFuture<Void> join(BranchId id);

    /** Ends the caller's work in a branch. Failed work rolls the branch back. */
    CompletableFuture<Void> end(BranchId id, boolean failed);

    /** Does what {@link #end} does, for a caller that is not working in the branch. */
    CompletableFuture<Void> check(BranchId id, boolean failed);

    /** Prepares a branch. The result is false if it did nothing, and is therefore finished. */
    CompletableFuture<Boolean> prepare(BranchId id);

    CompletableFuture<Void> commit(BranchId id, boolean onePhase);

    CompletableFuture<Void> rollback(BranchId id);

    /** Lists every branch that is prepared or has a heuristic outcome, whoever prepared it. */
    CompletableFuture<List<BranchId>> prepared();

    /** Describes the same branches for an operator. */
    CompletableFuture<List<InDoubt>> inDoubt();

    /** Completes a prepared branch heuristically. */
    CompletableFuture<Void> decide(BranchId id, boolean commit);

    /** Drops a heuristic outcome. */
    CompletableFuture<Void> forget(BranchId id);
}
