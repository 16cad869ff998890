package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Scope;
import io.lanner.testing.Xids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a queue does while everything that its consumers are given fails. */
class OutageTest extends EngineFixture {
    private static final long MINUTE_MS = 60_000;

    @ParameterizedTest
    @CsvSource({"20, 1", "20, 15", "2000, 15"})
    void thirtyMinutesDeadLetterNoneOfTwentyOrMore(int backlog, int sessions) {
        sendNumbered(backlog);
        AtomicBoolean databaseIsUp = new AtomicBoolean();
        Consumers consumers = new Consumers(this, sessions, "", text -> databaseIsUp.get());

        consumers.runFor(30 * MINUTE_MS);
        awaitLog();
        assertThat(info(ORDERS).outage()).isTrue();
        assertThat(info(ORDERS).messages()).isEqualTo(backlog);

        databaseIsUp.set(true);
        consumers.runFor(30_000);
        assertThat(consumers.successes).hasSize(backlog).doesNotHaveDuplicates();
        assertThat(info(ORDERS).outage()).isFalse();
    }

    @Test
    void aRestartDuringOneDeadLettersNothing() throws IOException {
        sendNumbered(20);
        failing(2).runFor(15 * MINUTE_MS);
        killAndRestart();
        failing(2).runFor(15 * MINUTE_MS);
        restart();

        assertThat(drain(ORDERS)).hasSize(20);
    }

    @ParameterizedTest
    @CsvSource({"3, 10", "3, 4", "50, 10", "50, 3", "5, 1"})
    void poisonIsDeliveredExactlyAsOftenAsTheLimitSays(int poison, int maxDeliveries) {
        declare(ORDERS, Map.of("maxDeliveries", "" + maxDeliveries));
        sendNumbered(poison);
        Consumers consumers = failing(3);

        consumers.runFor(5 * MINUTE_MS * poison);
        awaitLog();

        assertThat(consumers.failures.stream()
                        .collect(Collectors.groupingBy(Consumers.Failed::text, Collectors.counting())))
                .hasSize(poison)
                .allSatisfy((text, count) -> assertThat(count).isEqualTo(maxDeliveries));
        assertThat(info(Address.DEAD_LETTERS).messages()).isEqualTo(poison);
        assertThat(info(ORDERS).outage()).isFalse();
    }

    @Test
    void messagesThatHaveLeftAreNoEvidence() {
        Consumers consumers = failing(1);
        for (int i = 0; i < 3; i++) {
            send("poison " + i);
            consumers.runFor(MINUTE_MS);
            assertThat(info(ORDERS).outage()).isFalse();
            consumers.runFor(2000);
            awaitLog();
        }

        assertThat(info(Address.DEAD_LETTERS).messages()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "250, 250 500 1000 2000 4000 8000 16000 30000 30000",
        "50, 50 100 200 400 800 1600 3200 6000 6000",
        "60000, 60000 60000 60000"
    })
    void allConsumersShareOnePauseWhichDoubles(long retryDelayMs, String pausesMs) {
        declare(ORDERS, Map.of("retryDelay", "" + retryDelayMs, "maxDeliveries", "0"));
        sendNumbered(3);
        beginOutage();
        Consumers consumers = failing(5);

        consumers.runFor(4 * MINUTE_MS);

        long lastMs = 0;
        List<String> pauses = new ArrayList<>();
        for (Consumers.Failed failure : consumers.failures) {
            pauses.add(Long.toString(failure.atMs() - lastMs));
            lastMs = failure.atMs();
        }
        assertThat(pauses).startsWith(pausesMs.split(" "));
    }

    @Test
    void theLeastTriedGoesFirstAndAnUntriedOneDoesNotWait() {
        sendNumbered(3);
        beginOutage();
        Consumers consumers = failing(2);

        send("new");
        consumers.runFor(0);
        assertThat(consumers.failures).containsExactly(new Consumers.Failed("new", 1, 0));

        consumers.runFor(16_000);
        assertThat(consumers.failures)
                .extracting(Consumers.Failed::text)
                .containsExactly("new", "new", "new", "0", "1", "2", "new");
    }

    @Test
    void aRetryThatIsNeverSettledHoldsTheQueueForOnePause() {
        sendNumbered(3);
        beginOutage();
        clock.advance(250);
        BranchId stuck = Xids.xid("stuck");
        session.branches().start(stuck, 0).join();
        assertThat(text(take(reader(ORDERS), stuck))).isEqualTo("0");
        session.branches().end(stuck, false).join();
        session.branches().prepare(stuck).join();

        Consumers healthy = new Consumers(this, 1, "", text -> true);
        healthy.runFor(450);
        assertThat(healthy.successes).isEmpty();
        healthy.runFor(50);
        assertThat(healthy.successes).containsExactly("1", "2");
    }

    @Test
    void aClaimThatIsGivenBackDoesNotUseUpTheRetry() {
        sendNumbered(3);
        beginOutage();
        clock.advance(250);
        long reader = reader(ORDERS);

        assertThat(session.claim(reader, Claim.next(false)).join()).isTrue();
        session.release(reader).join();

        assertThat(text(failNext(reader))).isEqualTo("0");
        assertThat(take(reader, Scope.NONE)).isNull();
    }

    @Test
    void eachSelectorIsJudgedByItself() {
        for (int i = 0; i < 30; i++) {
            send(Scope.NONE, message("db " + i, 0, Map.of("needs", "db")), Delivery.RECOVERABLE);
        }
        Consumers down = new Consumers(this, 2, "needs = 'db'", text -> false);
        Consumers up = new Consumers(this, 1, "needs IS NULL", text -> true);

        for (int second = 0; second < 600; second++) {
            send(Scope.NONE, message("other", 4, 0), Delivery.EXPRESS);
            up.runFor(0);
            down.runFor(1000);
        }
        awaitLog();

        assertThat(up.successes).hasSize(600);
        assertThat(info(ORDERS).messages()).isEqualTo(30);
        down.close();
        assertThat(drain(ORDERS))
                .as("what a consumer with another selector gets at once")
                .hasSize(30);
    }

    @Test
    void itEndsWhenNoFailedMessageIsLeft() {
        sendNumbered(3);
        beginOutage();
        List<Long> ids = lookupIds("orders");

        session.admin().messages().delete("orders", ids.subList(0, 2)).join();
        assertThat(info(ORDERS).outage()).isTrue();
        session.admin().messages().delete("orders", ids).join();
        assertThat(info(ORDERS).outage()).isFalse();
    }

    @Test
    void aSuccessBetweenFailuresMeansThatThereIsNone() {
        declare(ORDERS, Map.of("retryDelay", "0"));
        sendNumbered(3);
        long reader = reader(ORDERS);
        for (int attempt = 0; attempt < 8; attempt++) {
            failBatch(reader, 3);
            assertThat(info(ORDERS).outage()).isFalse();
            send(Scope.NONE, message("good", 9, 0), Delivery.EXPRESS);
            assertThat(text(take(reader, Scope.NONE))).isEqualTo("good");
        }
    }

    @Test
    void rollingABatchBackTwiceIsNone() {
        sendNumbered(5);
        long reader = reader(ORDERS);
        failBatch(reader, 5);
        failBatch(reader, 5);
        clock.advance(250);

        assertThat(info(ORDERS).outage()).isFalse();
        assertThat(drain(ORDERS)).containsExactly("0", "1", "2", "3", "4");
    }

    @Test
    void aTransactionalQueueKeepsItsOrder() {
        Address ordered = Address.queue("ordered");
        declare(ordered, Map.of("kind", "transactional"));
        Scope.Local work = newWork();
        for (int i = 0; i < 4; i++) {
            session.send(work, ordered, message("" + i, 4, 0), Delivery.RECOVERABLE)
                    .join();
        }
        session.commit(work).join();
        long reader = reader(ordered);
        for (int attempt = 0; attempt < 3; attempt++) {
            clock.advance(250);
            failBatch(reader, 3);
        }

        for (long pauseMs : new long[] {250, 500, 1000}) {
            clock.advance(pauseMs - 1);
            assertThat(take(reader, Scope.NONE)).isNull();
            clock.advance(1);
            assertThat(text(failNext(reader))).isEqualTo("0");
        }
        clock.advance(2000);
        assertThat(drain(ordered)).containsExactly("0", "1", "2", "3");
    }

    @Test
    void aGroupsFailedMessageHoldsBackTheRestOfIt() {
        for (String text : List.of("a1", "b1", "c1", "a2")) {
            send(Scope.NONE, message(text, 0, Map.of("JMSXGroupID", text.substring(0, 1))), Delivery.RECOVERABLE);
        }
        beginOutage();
        Consumers consumers = failing(2);

        consumers.runFor(4000);

        assertThat(consumers.failures).extracting(Consumers.Failed::text).containsExactly("a1", "b1", "c1", "a1");
    }

    @ParameterizedTest
    @ValueSource(longs = {1000, 10_000, 15_000, 30_000})
    void thirtyMinutesOfFailuresThatAreSlowDeadLetterNothingEither(long failureMs) {
        sendNumbered(20);
        long reader = reader(ORDERS);

        for (long elapsedMs = 0; elapsedMs < 30 * MINUTE_MS; elapsedMs += failureMs) {
            Scope.Local work = newWork();
            take(reader, work);
            clock.advance(failureMs);
            session.rollback(work).join();
        }
        awaitLog();

        assertThat(info(ORDERS).messages()).isEqualTo(20);
    }

    @Test
    void selectorsThatOverlapEachHaveTheirOutage() {
        sendNumbered(40);
        Consumers all = failing(1);
        Consumers chosen = new Consumers(this, 1, "JMSPriority >= 0", text -> false);

        for (int second = 0; second < 1800; second++) {
            all.runFor(500);
            chosen.runFor(500);
        }
        awaitLog();

        assertThat(info(ORDERS).messages()).isEqualTo(40);
    }

    @Test
    void aPoisonMessageInABatchDoesNotKeepTheQueueFromEmptying() {
        sendNumbered(10);
        long reader = reader(ORDERS);
        List<String> committed = new ArrayList<>();

        for (int second = 0; second < 600; second++) {
            Scope.Local work = newWork();
            List<String> batch = Stream.generate(() -> text(take(reader, work)))
                    .takeWhile(Objects::nonNull)
                    .toList();
            if (batch.contains("4")) {
                session.rollback(work).join();
            } else {
                session.commit(work).join();
                committed.addAll(batch);
            }
            clock.advance(1000);
        }
        awaitLog();

        List<String> dead = drain(Address.DEAD_LETTERS);
        assertThat(dead).contains("4");
        assertThat(Stream.concat(committed.stream(), dead.stream())).hasSize(10).doesNotHaveDuplicates();
        assertThat(info(ORDERS).messages()).isZero();
    }

    private Consumers failing(int sessions) {
        return new Consumers(this, sessions, "", text -> false);
    }

    private void sendNumbered(int count) {
        Scope.Local work = newWork();
        if (count > 100) {
            IntStream.range(0, count).forEach(i -> send(work, message("" + i, 4, 0), Delivery.RECOVERABLE));
            session.commit(work).join();
        } else {
            IntStream.range(0, count).forEach(i -> send("" + i));
        }
    }

    /** Fails the first three messages three times each. */
    private void beginOutage() {
        long reader = reader(ORDERS);
        failBatch(reader, 3);
        failBatch(reader, 3);
        clock.advance(info(ORDERS).properties().retryDelay().toMillis());
        assertThat(info(ORDERS).outage()).isFalse();
        failBatch(reader, 3);
        assertThat(info(ORDERS).outage()).isTrue();
        session.closeReader(reader).join();
    }

    private void failBatch(long reader, int size) {
        Scope.Local batch = newWork();
        for (int i = 0; i < size; i++) {
            assertThat(take(reader, batch)).isNotNull();
        }
        session.rollback(batch).join();
    }
}
