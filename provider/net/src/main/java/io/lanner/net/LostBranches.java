package io.lanner.net;

import io.lanner.spi.BranchId;
import io.lanner.spi.UnreachableException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The XA branches in which a call failed for want of a connection. The manager rolls back those that the connection
 * was working in. These are the rest: one that was ended would hold its messages until its timeout, and one that
 * another connection works in could commit with part of its work. Its link's loop owns it.
 */
final class LostBranches {
    /** The rest are left to their timeouts. */
    private static final int MAX_BRANCHES = 10_000;

    /** No port of an application's has this id. */
    private static final long PORT = 0;

    private final Set<BranchId> branches = new HashSet<>();

    void add(BranchId branch) {
        if (branches.size() < MAX_BRANCHES) {
            branches.add(branch);
        }
    }

    /** Dooms each, which does nothing to one that is prepared. */
    CompletableFuture<Void> doom(Connection connection) {
        List<CompletableFuture<Void>> answers = new ArrayList<>();
        for (BranchId branch : List.copyOf(branches)) {
            answers.add(connection
                    .call(PORT, Operations.XA_CHECK.with(branch, true))
                    .handle((nothing, failure) -> {
                        if (!(failure instanceof UnreachableException)) {
                            branches.remove(branch);
                        }
                        return null;
                    }));
        }
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
    }
}
