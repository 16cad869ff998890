package io.lanner.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lanner.api.ErrorCode;
import io.lanner.api.InDoubt;
import io.lanner.api.MessageQueueException;
import io.lanner.log.Change;
import io.lanner.spi.DeniedException;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import io.lanner.support.Causes;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** The XA protocol, over units of work. */
final class Branches {
    /** How long a branch outlives its starter, if it has no timeout of its own, and a doomed one is remembered. */
    private static final long GRACE_MS = 300_000;

    final Heuristics heuristics;

    private final Guard guard;
    private final Ids ids;
    private final Storage storage;
    private final Ledger ledger;
    private final Map<BranchId, Branch> branches = new LinkedHashMap<>();

    Branches(Guard guard, Ids ids, Storage storage, Ledger ledger) {
        this.guard = guard;
        this.ids = ids;
        this.storage = storage;
        this.ledger = ledger;
        this.heuristics = new Heuristics(storage);
    }

    void restore(Branch branch) {
        for (Entry entry : branch.unit.leaving()) {
            entry.queue.groups.taken(entry, branch);
            entry.queue.locked.insert(entry.place());
        }
        branches.put(branch.id, branch);
    }

    void start(BranchId id, int timeoutSeconds, Client client) {
        if (branches.containsKey(id) || heuristics.has(id)) {
            throw new BranchException(XAException.XAER_DUPID, "Branch " + id + " already exists.");
        }
        Branch branch = new Branch(id);
        branch.starter = client;
        branch.user = client.user();
        branch.workers.add(client);
        branches.put(id, branch);
        if (timeoutSeconds > 0) {
            setTimeout(branch, SECONDS.toMillis(timeoutSeconds));
        }
    }

    void join(BranchId id, Client client) {
        Branch branch = get(id);
        checkOpen(branch);
        branch.workers.add(client);
    }

    void end(BranchId id, boolean failed, Client client) {
        get(id).workers.remove(client);
        check(id, failed);
    }

    void check(BranchId id, boolean failed) {
        Branch branch = get(id);
        if (failed && branch.state == Branch.State.OPEN) {
            doom(branch, XAException.XA_RBROLLBACK);
        }
        // Payara ends a failed branch with TMSUCCESS on its way to rolling it back. A commit would still be refused.
        if (!failed && branch.rollbackCode != XAException.XA_RBROLLBACK) {
            checkOpen(branch);
        }
    }

    /** Returns the unit that work in a branch goes to. */
    Unit unitOf(BranchId id) {
        Branch branch = branches.get(id);
        if (branch == null || branch.state != Branch.State.OPEN) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_TRANSACTION_SEQUENCE,
                    "Transaction " + id
                            + " has timed out, been rolled back or been completed, and takes no more work.");
        }
        return branch.unit;
    }

    CompletableFuture<Boolean> prepare(BranchId id) {
        Branch branch = beginCompletion(id);
        Unit unit = branch.unit;
        if (unit.isEmpty()) {
            branches.remove(id);
            return completedFuture(false);
        }
        branch.preparedMs = guard.nowMs();
        Change change = new Change();
        Records.stored(unit.sends).forEach(entry -> storage.placeBody(entry, change));
        if (!change.steps().isEmpty() || !Records.stored(unit.leaving()).isEmpty()) {
            branch.recordId = ids.next();
            change.put(Records.key(branch.recordId), Records.branch(branch));
        }
        Runnable prepared = () -> {
            branch.state = Branch.State.PREPARED;
            unit.sends.forEach(storage::settle);
        };
        return rolledBackIfRefused(storage.write(change, prepared, () -> rollBackNow(branch)))
                .thenApply(done -> true);
    }

    CompletableFuture<Void> commitOnePhase(BranchId id, Client client, long ticket) {
        checkMayComplete(id, client.rights);
        Branch branch = beginCompletion(id);
        return rolledBackIfRefused(client.commit(
                ticket,
                branch.unit,
                change -> ledger.commit(branch.unit, change, () -> applyNow(branch), () -> rollBackNow(branch))));
    }

    /** Keeps one user from deciding about another's work. The transaction manager keeps its record, and can try again. */
    void checkMayComplete(BranchId id, Rights rights) {
        heuristics.checkIsOwn(id, rights);
        Branch branch = branches.get(id);
        if (branch != null && !rights.covers(branch.unit)) {
            throw new DeniedException("Branch " + id + " has work on queues that this user has no right to.");
        }
    }

    CompletableFuture<Void> commitPrepared(BranchId id) {
        Branch branch = get(id);
        if (branch.state == Branch.State.DOOMED) {
            beginCompletion(id);
        }
        return writeOutcome(branch, true, beginOutcome(branch), () -> {});
    }

    CompletableFuture<Void> rollback(BranchId id) {
        Branch branch = get(id);
        if (branch.state == Branch.State.OPEN || branch.state == Branch.State.DOOMED) {
            rollBackNow(branch);
            return Futures.done();
        }
        return writeOutcome(branch, false, beginOutcome(branch), () -> {});
    }

    List<BranchId> prepared(Rights rights) {
        return Stream.concat(
                        preparedBranches()
                                .filter(branch -> rights.covers(branch.unit))
                                .map(branch -> branch.id),
                        heuristics.seenBy(rights))
                .toList();
    }

    List<InDoubt> inDoubt() {
        Stream<InDoubt> prepared = preparedBranches()
                .map(branch -> new InDoubt(
                        branch.id.toString(),
                        InDoubt.State.PREPARED,
                        branch.unit.sends.size(),
                        branch.unit.leaving().size(),
                        Instant.ofEpochMilli(branch.preparedMs)));
        return Stream.concat(prepared, heuristics.describe()).toList();
    }

    /** Returns the queues whose messages a branch has held for longer than a transaction manager takes to commit. */
    Set<Queue> queuesInDoubt() {
        long beforeMs = guard.nowMs() - InDoubt.USUAL_TIME.toMillis();
        return preparedBranches()
                .filter(branch -> branch.preparedMs < beforeMs)
                .flatMap(branch -> branch.unit.leaving().stream())
                .map(entry -> entry.queue)
                .collect(Collectors.toSet());
    }

    /** Refuses the deletion of a queue that a branch has promised to commit to or from. */
    void checkNoneIsPreparedOn(Queue queue) {
        for (Branch branch : branches.values()) {
            if (branch.hasPromised() && branch.unit.dependsOn(queue)) {
                throw ErrorCode.MQ_ERROR_MESSAGE_LOCKED_UNDER_TRANSACTION.because(
                        "'" + queue.address + "' cannot be deleted, as the prepared transaction " + branch.id
                                + " has work on it. Try again once that has ended; 'lanner.jar transaction list' shows it.");
            }
        }
    }

    /** Completes a prepared branch on an operator's word, and records that in the same change. */
    CompletableFuture<Void> decide(BranchId id, boolean commit) {
        Branch branch = get(id);
        Heuristics.Decision decision = new Heuristics.Decision(ids.next(), id, guard.nowMs(), commit, branch.user);
        Change change = beginOutcome(branch)
                .put(Records.key(decision.recordId()), Records.decision(id, decision.sinceMs(), commit, branch.user));
        return writeOutcome(branch, commit, change, () -> heuristics.add(decision));
    }

    /** Rolls back what a departing client is still working in, and limits the life of what it started. */
    void abandon(Client client) {
        for (Branch branch : List.copyOf(branches.values())) {
            if (branch.state != Branch.State.OPEN) {
                continue;
            }
            if (branch.workers.contains(client)) {
                doom(branch, XAException.XA_RBCOMMFAIL);
            } else if (client.equals(branch.starter) && branch.timeout == null) {
                setTimeout(branch, GRACE_MS);
            }
        }
    }

    private Stream<Branch> preparedBranches() {
        return branches.values().stream().filter(branch -> branch.state == Branch.State.PREPARED);
    }

    private Branch beginCompletion(BranchId id) {
        Branch branch = get(id);
        if (branch.state == Branch.State.DOOMED) {
            rollBackNow(branch);
        }
        checkOpen(branch);
        if (!branch.workers.isEmpty()) {
            throw new BranchException(XAException.XAER_PROTO, "Branch " + id + " has work that was not ended.");
        }
        String obstacle = branch.unit.obstacle();
        if (obstacle != null) {
            branch.unit.error = "The transaction is rolled back, as " + obstacle;
            rollBackNow(branch);
            throw new BranchException(XAException.XA_RBROLLBACK, branch.unit.error);
        }
        branch.cancelTimeout();
        branch.state = Branch.State.BUSY;
        return branch;
    }

    private static Change beginOutcome(Branch branch) {
        if (branch.state == Branch.State.BUSY) {
            // Not a protocol error: recovery and the original commit can meet here, and the loser must try again.
            throw new BranchException(XAException.XAER_RMFAIL, "Branch " + branch.id + " is being completed.");
        }
        if (branch.state != Branch.State.PREPARED) {
            throw new BranchException(XAException.XAER_PROTO, "Branch " + branch.id + " is not prepared.");
        }
        branch.state = Branch.State.BUSY;
        return branch.recordId == 0 ? new Change() : new Change().delete(Records.key(branch.recordId));
    }

    /** Stores a prepared branch's outcome and then applies it. If the log fails, the branch stays prepared. */
    private CompletableFuture<Void> writeOutcome(Branch branch, boolean commit, Change change, Runnable whenStored) {
        Runnable stored = () -> {
            whenStored.run();
            if (commit) {
                applyNow(branch);
            } else {
                rollBackNow(branch);
            }
        };
        Runnable failed = () -> branch.state = Branch.State.PREPARED;
        return commit ? ledger.commit(branch.unit, change, stored, failed) : storage.write(change, stored, failed);
    }

    private void applyNow(Branch branch) {
        branches.remove(branch.id);
        ledger.apply(branch.unit);
    }

    private void rollBackNow(Branch branch) {
        branches.remove(branch.id);
        branch.cancelTimeout();
        if (branch.state != Branch.State.DOOMED) {
            ledger.rollback(branch.unit);
        }
    }

    private void setTimeout(Branch branch, long delayMs) {
        branch.timeout = guard.after(delayMs, () -> {
            // The alarm may have been waiting for the guard when it was cancelled.
            if (branch.state == Branch.State.OPEN && branch.timeout != null) {
                doom(branch, XAException.XA_RBTIMEOUT);
            }
        });
    }

    private void doom(Branch branch, int rollbackCode) {
        branch.state = Branch.State.DOOMED;
        branch.rollbackCode = rollbackCode;
        branch.cancelTimeout();
        branch.timeout = guard.after(GRACE_MS, () -> branches.remove(branch.id, branch));
        ledger.rollback(branch.unit);
    }

    private Branch get(BranchId id) {
        heuristics.report(id);
        Branch branch = branches.get(id);
        if (branch == null) {
            throw new BranchException(XAException.XAER_NOTA, "There is no branch " + id + ".");
        }
        return branch;
    }

    private static void checkOpen(Branch branch) {
        if (branch.state == Branch.State.DOOMED) {
            String why = branch.rollbackCode == XAException.XA_RBTIMEOUT ? "timed out" : "failed";
            throw new BranchException(
                    branch.rollbackCode, "Branch " + branch.id + " " + why + ", and was rolled back.");
        }
        if (branch.state != Branch.State.OPEN) {
            throw new BranchException(
                    XAException.XAER_PROTO, "Branch " + branch.id + " is prepared or being completed.");
        }
    }

    /** A refusal is a certain rollback. After any other failure the outcome is unknown until recovery. */
    private static CompletableFuture<Void> rolledBackIfRefused(CompletableFuture<Void> logged) {
        return logged.exceptionallyCompose(failure -> {
            if (Futures.failedWith(failure, ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES)) {
                return failedFuture(new BranchException(
                        XAException.XA_RBROLLBACK,
                        String.valueOf(Causes.of(failure).getMessage())));
            }
            return failedFuture(failure);
        });
    }
}
