package io.lanner.engine.auth;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.lanner.api.MessageQueueException;
import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.BusyException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The logins that wait for a password's hash. Equal ones share a hash, and names take turns.
 *
 * <p>A wrong password is refused at the end of its own turn. Every turn lasts for one hash, and their order takes no account of
 * which names exist, so the time of a refusal does not show that. A turn whose password is known to be wrong spends its hash on
 * one that may be right, and a right one is accepted as soon as it is hashed. So made-up names cost real users next to nothing.
 *
 * <p>Its monitor guards it. Passwords are hashed, and futures completed, outside that.
 */
final class HashQueue {
    static final int MAX_REMEMBERED_REFUSALS = 1024;

    /** A name and a password. Equal ones have the same outcome. */
    interface Candidate {
        /** Returns the same for every spelling of the name. */
        String name();

        /** Returns a small value that stands for it once it is refused, and does not hold the password. */
        Object key();

        /** Tells quickly whether it is right, by an earlier hash. */
        boolean isKnownRight();

        /** Tells quickly whether it cannot be right. */
        boolean isKnownWrong();

        /** Tells whether it is right, and takes as long either way. */
        boolean hash();
    }

    private enum Progress {
        WAITING,
        UNDER_WAY,
        DONE
    }

    /** A candidate that logins wait for. */
    private static final class Check {
        private final Candidate candidate;
        private final Set<Waiter> waiters = new LinkedHashSet<>();
        private Progress hashing = Progress.WAITING;
        private Progress turn = Progress.WAITING;

        Check(Candidate candidate) {
            this.candidate = candidate;
        }

        boolean needsHash() {
            return hashing == Progress.WAITING && !candidate.isKnownWrong();
        }
    }

    private record Waiter(
            Check check, String address, long sinceTurn, long sinceMs, CompletableFuture<Boolean> result) {}

    /** The check whose turn it is, and the one that is hashed in it. */
    private record Turn(Check owner, Check hashed) {}

    private final Executor threads;
    private final int maxThreads;
    private final LongSupplier elapsedMs;

    /** These three have the oldest first. */
    private final Map<Object, Check> checks = new LinkedHashMap<>();

    private final Set<Waiter> waiters = new LinkedHashSet<>();
    private final Set<Object> refused = new LinkedHashSet<>();

    /** The names in the order of their next turns, and of their next hashes in the turns of others. */
    private final Set<String> turnOrder = new LinkedHashSet<>();

    private final Set<String> spareOrder = new LinkedHashSet<>();

    private long turns;
    private int runningThreads;
    private @Nullable MessageQueueException closed;

    HashQueue(Executor threads, int maxThreads, LongSupplier elapsedMs) {
        this.threads = threads;
        this.maxThreads = maxThreads;
        this.elapsedMs = elapsedMs;
    }

    /** Returns whether a candidate is right, or fails with a {@link BusyException}. Cancelling it gives up its place. */
    CompletableFuture<Boolean> check(Candidate candidate, String address) {
        Waiter waiter;
        List<Waiter> evicted;
        boolean needsThread;
        synchronized (this) {
            if (closed != null) {
                return failedFuture(closed);
            }
            if (candidate.isKnownRight()) {
                return completedFuture(true);
            }
            if (refused.contains(candidate.key())) {
                return completedFuture(false);
            }
            Check check = checks.computeIfAbsent(candidate.key(), key -> new Check(candidate));
            waiter = new Waiter(check, address, turns, elapsedMs.getAsLong(), new CompletableFuture<>());
            check.waiters.add(waiter);
            waiters.add(waiter);
            evicted = remove(waiters.size() > Authenticator.MAX_WAITING ? List.of(oldestOfLargestHolder()) : List.of());
            needsThread = runningThreads < Math.min(maxThreads, checks.size());
            runningThreads += needsThread ? 1 : 0;
        }
        var unused = waiter.result().whenComplete((right, failure) -> remove(List.of(waiter)));
        fail(evicted, BusyException.tooManyLogins());
        if (needsThread) {
            startThread(waiter);
        }
        return waiter.result();
    }

    /** Fails the logins that wait, and later ones. */
    void close(MessageQueueException reason) {
        List<Waiter> all;
        synchronized (this) {
            closed = reason;
            all = remove(waiters);
        }
        fail(all, reason);
    }

    private void startThread(Waiter waiter) {
        try {
            threads.execute(this::takeTurns);
        } catch (OutOfMemoryError noThread) {
            threadEnded();
            fail(List.of(waiter), new BusyException("The queue manager cannot start a thread to check the password."));
        }
    }

    private synchronized void threadEnded() {
        runningThreads--;
    }

    private void takeTurns() {
        for (Turn turn = beginTurn(); turn != null; turn = beginTurn()) {
            try {
                boolean right = turn.hashed().candidate.hash();
                endTurn(turn, right)
                        .forEach((waiter, outcome) -> waiter.result().complete(outcome));
                fail(removeOverdue(), BusyException.tooManyLogins());
            } catch (RuntimeException | OutOfMemoryError e) {
                fail(abandon(turn), e);
            }
        }
    }

    private synchronized @Nullable Turn beginTurn() {
        Check owner = next(turnOrder, check -> check.turn == Progress.WAITING);
        if (owner == null) {
            threadEnded();
            return null;
        }
        turns++;
        owner.turn = Progress.UNDER_WAY;
        Check hashed = owner.needsHash() ? owner : next(spareOrder, Check::needsHash);
        if (hashed == null) {
            // Nothing needs the hash, but the turn must take its time.
            return new Turn(owner, new Check(owner.candidate));
        }
        hashed.hashing = Progress.UNDER_WAY;
        return new Turn(owner, hashed);
    }

    /** Returns the outcomes that are now due. */
    private synchronized Map<Waiter, Boolean> endTurn(Turn turn, boolean right) {
        turn.owner().turn = Progress.DONE;
        turn.hashed().hashing = Progress.DONE;
        Map<Waiter, Boolean> outcomes = new LinkedHashMap<>();
        if (right || turn.hashed().waiters.isEmpty()) {
            finish(turn.hashed()).forEach(waiter -> outcomes.put(waiter, true));
        }
        for (Check check : List.of(turn.owner(), turn.hashed())) {
            boolean wrong = check.hashing != Progress.UNDER_WAY && !check.candidate.isKnownRight();
            if (wrong && check.turn == Progress.DONE) {
                remember(check.candidate);
                finish(check).forEach(waiter -> outcomes.put(waiter, false));
            }
        }
        return outcomes;
    }

    private synchronized List<Waiter> abandon(Turn turn) {
        List<Waiter> all = new ArrayList<>(finish(turn.owner()));
        all.addAll(finish(turn.hashed()));
        return all;
    }

    private List<Waiter> finish(Check check) {
        checks.remove(check.candidate.key(), check);
        return remove(check.waiters);
    }

    private void remember(Candidate wrong) {
        refused.add(wrong.key());
        if (refused.size() > MAX_REMEMBERED_REFUSALS) {
            refused.remove(refused.iterator().next());
        }
    }

    /** Chooses a check of the first name in an order that has any, and moves that name to the back. */
    private @Nullable Check next(Set<String> order, Predicate<Check> eligible) {
        Map<String, List<Check>> byName = checks.values().stream()
                .filter(eligible)
                .collect(groupingBy(check -> check.candidate.name(), LinkedHashMap::new, toList()));
        order.retainAll(byName.keySet());
        order.addAll(byName.keySet());
        if (order.isEmpty()) {
            return null;
        }
        String name = order.iterator().next();
        order.remove(name);
        order.add(name);
        return likeliest(byName.getOrDefault(name, List.of()));
    }

    /**
     * Chooses among one name's passwords. Each address has one vote, which is divided among its logins, so many guesses from one
     * place weigh no more than one client elsewhere. A login's part grows with each turn that it waits, so none is left behind.
     */
    private Check likeliest(List<Check> rivals) {
        Map<String, Integer> logins = new HashMap<>();
        rivals.forEach(check -> check.waiters.forEach(waiter -> logins.merge(waiter.address(), 1, Integer::sum)));
        return rivals.stream()
                .max(comparingDouble(check -> check.waiters.stream()
                        .mapToDouble(
                                waiter -> (turns - waiter.sinceTurn() + 1.0) / logins.getOrDefault(waiter.address(), 1))
                        .sum()))
                .orElseThrow();
    }

    /** Refusing the newest instead would let wrong passwords keep everyone out. */
    private Waiter oldestOfLargestHolder() {
        List<Waiter> ofAddress = largestGroup(waiters, Waiter::address);
        return largestGroup(ofAddress, waiter -> waiter.check().candidate.name())
                .get(0);
    }

    private static List<Waiter> largestGroup(Collection<Waiter> all, Function<Waiter, String> holder) {
        return all.stream().collect(groupingBy(holder, LinkedHashMap::new, toList())).values().stream()
                .max(comparingInt(List::size))
                .orElseThrow();
    }

    /** Turns follow each other for as long as anything waits, so this needs no timer. */
    private synchronized List<Waiter> removeOverdue() {
        long earliestMs = elapsedMs.getAsLong() - Authenticator.MAX_WAIT.toMillis();
        return remove(waiters.stream()
                .takeWhile(waiter -> waiter.sinceMs() <= earliestMs)
                .toList());
    }

    private synchronized List<Waiter> remove(Collection<Waiter> leaving) {
        List<Waiter> removed = List.copyOf(leaving);
        for (Waiter waiter : removed) {
            Check check = waiter.check();
            waiters.remove(waiter);
            check.waiters.remove(waiter);
            // One that has been begun stays, for a client that comes back.
            if (check.waiters.isEmpty() && check.hashing != Progress.UNDER_WAY && check.turn != Progress.UNDER_WAY) {
                checks.remove(check.candidate.key(), check);
            }
        }
        return removed;
    }

    private static void fail(List<Waiter> removed, Throwable reason) {
        removed.forEach(waiter -> waiter.result().completeExceptionally(reason));
    }
}
