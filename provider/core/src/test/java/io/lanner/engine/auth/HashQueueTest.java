package io.lanner.engine.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.spi.session.Authenticator;
import io.lanner.spi.session.BusyException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Who is hashed when. Time is counted in hashes, which run on the test's own thread. */
class HashQueueTest {
    private static final String RIGHT = "right";
    private static final String HERE = "here";

    private final Deque<Runnable> threads = new ArrayDeque<>();
    private final Set<String> accepted = new HashSet<>();
    private final IdentityHashMap<CompletableFuture<Boolean>, Integer> answeredAfter = new IdentityHashMap<>();
    private Runnable duringHash = () -> {};
    private long nowMs;
    private int hashes;
    private HashQueue queue = new HashQueue(threads::add, 1, () -> nowMs);

    @Test
    void equalLoginsShareOneHashAndLaterOnesNeedNone() {
        var burst = many(900, i -> check("user", RIGHT));
        hashAll();

        assertThat(burst).allSatisfy(login -> assertThat(login).isCompletedWithValue(true));
        assertThat(check("user", RIGHT)).isCompletedWithValue(true);
        assertThat(hashes).isEqualTo(1);
    }

    @Test
    void aRefusedPasswordIsNotHashedAgainWhetherOrNotItsNameExists() {
        for (String name : List.of("user", "stranger")) {
            var burst = many(5, i -> check(name, "wrong"));
            hashAll();
            burst.add(check(name, "wrong"));
            assertThat(burst).allSatisfy(login -> assertThat(login).isCompletedWithValue(false));
        }
        assertThat(hashes).isEqualTo(2);
    }

    @Test
    void theOldestRefusalIsForgotten() {
        for (int i = 0; i <= HashQueue.MAX_REMEMBERED_REFUSALS; i++) {
            var unused = check("user", "guess" + i);
            hashAll();
        }
        assertThat(check("user", "guess1")).isDone();
        assertThat(check("user", "guess0")).isNotDone();
    }

    @Test
    void guessesForOneNameCostAnotherOneHash() {
        many(200, i -> check("user1", "guess" + i));
        assertRightAfter(2, check("user2", RIGHT));
    }

    @Test
    void madeUpNamesCostAUserNothing() {
        many(200, i -> check("stranger" + i, "guess"));
        assertRightAfter(1, check("user", RIGHT));
    }

    @Test
    void refusalsComeAtTheSameTimesWhicheverNamesExist() {
        List<Integer> allReal = refusalTimes("user1", "user2", "user2", "user3");

        assertThat(allReal).containsExactly(1, 2, 4, 3);
        assertThat(refusalTimes("stranger1", "user2", "user2", "user3")).isEqualTo(allReal);
        assertThat(refusalTimes("user1", "stranger2", "stranger2", "user3")).isEqualTo(allReal);
        assertThat(refusalTimes("stranger1", "stranger2", "stranger2", "stranger3"))
                .isEqualTo(allReal);
    }

    @Test
    void aPasswordThatManyWaitForGoesBeforeGuessesForItsName() {
        many(200, i -> check("user", "guess" + i));
        assertRightAfter(1, many(3, i -> check("user", RIGHT)).get(0));
    }

    @Test
    void aClientElsewhereGoesBeforeGuessesForItsName() {
        many(200, i -> check("user", "guess" + i / 10));
        assertRightAfter(1, queue.check(new Password("user", RIGHT), "elsewhere"));
    }

    @Test
    void aLoneClientIsNotLeftBehindByCrowdsOfNewGuesses() {
        var lone = check("user", RIGHT);
        duringHash = () -> many(lone.isDone() || hashes > 100 ? 0 : 10, i -> check("user", "guess" + hashes));
        duringHash.run();
        hashAll();

        assertThat(lone).isCompletedWithValue(true);
        assertThat(answeredAfter.get(lone)).isLessThan(20);
    }

    @Test
    void aFullQueueTurnsAwayTheOldestOfItsLargestHolder() {
        var other = check("user2", RIGHT);
        var guesses = many(Authenticator.MAX_WAITING - 1, i -> check("user1", "guess" + i));
        var newest = check("user3", RIGHT);

        assertThatThrownBy(() -> guesses.get(0).getNow(false)).hasCauseInstanceOf(BusyException.class);
        assertThat(List.of(other, guesses.get(1), newest)).noneMatch(CompletableFuture::isDone);
    }

    @Test
    void aLoginThatIsGivenUpIsNotHashed() {
        many(50, i -> check("user", "guess" + i)).forEach(guess -> guess.cancel(false));
        assertRightAfter(1, check("user", RIGHT));
        assertThat(hashes).isEqualTo(1);
    }

    @Test
    void aLoginThatHasWaitedTooLongIsTurnedAway() {
        var logins = many(2, i -> check("user" + i, RIGHT));
        duringHash = () -> nowMs += Authenticator.MAX_WAIT.toMillis();
        hashAll();

        assertThat(logins.get(0)).isCompletedWithValue(true);
        assertThatThrownBy(() -> logins.get(1).getNow(false)).hasCauseInstanceOf(BusyException.class);
    }

    @Test
    void itStartsNoMoreThreadsThanItMay() {
        queue = new HashQueue(threads::add, 2, () -> nowMs);
        many(10, i -> check("user" + i, RIGHT));
        assertThat(threads).hasSize(2);
    }

    @Test
    void aHashThatFailsFailsOnlyItsOwnLogins() {
        var logins = many(2, i -> check("user" + i, RIGHT));
        duringHash = () -> {
            if (hashes == 1) {
                throw new OutOfMemoryError();
            }
        };
        hashAll();

        assertThat(logins.get(0)).isCompletedExceptionally();
        assertThat(logins.get(1)).isCompletedWithValue(true);
    }

    @Test
    void closingFailsThoseThatWait() {
        var login = check("user", RIGHT);
        queue.close(BusyException.tooManyLogins());
        assertThat(List.of(login, check("user", RIGHT))).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    private List<Integer> refusalTimes(String... names) {
        queue = new HashQueue(threads::add, 1, () -> nowMs);
        hashes = 0;
        var guesses = many(names.length, i -> check(names[i], "guess" + i));
        hashAll();
        return guesses.stream().map(answeredAfter::get).toList();
    }

    private void assertRightAfter(int expectedHashes, CompletableFuture<Boolean> login) {
        CompletableFuture<Integer> after = login.thenApply(right -> hashes);
        hashAll();
        assertThat(login).isCompletedWithValue(true);
        assertThat(after).isCompletedWithValue(expectedHashes);
    }

    private CompletableFuture<Boolean> check(String name, String password) {
        CompletableFuture<Boolean> login = queue.check(new Password(name, password), HERE);
        var unused = login.thenRun(() -> answeredAfter.put(login, hashes));
        return login;
    }

    private static List<CompletableFuture<Boolean>> many(int count, IntFunction<CompletableFuture<Boolean>> login) {
        return new ArrayList<>(IntStream.range(0, count).mapToObj(login).toList());
    }

    private void hashAll() {
        while (!threads.isEmpty()) {
            threads.remove().run();
        }
    }

    /** Only the names that begin with "user" exist. */
    private final class Password implements HashQueue.Candidate {
        private final String name;
        private final String password;

        Password(String name, String password) {
            this.name = name;
            this.password = password;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Object key() {
            return List.of(name, password);
        }

        @Override
        public boolean isKnownRight() {
            return accepted.contains(name) && password.equals(RIGHT);
        }

        @Override
        public boolean isKnownWrong() {
            return !name.startsWith("user") || (accepted.contains(name) && !password.equals(RIGHT));
        }

        @Override
        public boolean hash() {
            hashes++;
            duringHash.run();
            if (name.startsWith("user") && password.equals(RIGHT)) {
                accepted.add(name);
            }
            return isKnownRight();
        }
    }
}
