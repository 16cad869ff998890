package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.Claim;
import io.lanner.spi.Received;
import io.lanner.spi.Scope;
import io.lanner.testing.StoreFiles;
import io.lanner.testing.Xids;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryTest extends EngineFixture {
    @Test
    void theFirstRetryIsAtOnceAndLaterOnesDoubleUpToThirtySeconds() {
        declare(ORDERS, Map.of("maxDeliveries", "0"));
        send("failing");
        long reader = reader(ORDERS);
        failNext(reader);
        assertThat(failNext(reader).deliveryCount()).isEqualTo(2);

        for (long delayMs : new long[] {250, 500, 1000, 2000, 4000, 8000, 16_000, 30_000, 30_000, 30_000}) {
            CompletableFuture<Boolean> claim = port.claim(reader, Claim.next(true));
            clock.advance(delayMs - 1);
            assertThat(claim).isNotDone();
            clock.advance(1);
            assertThat(claim).isCompletedWithValue(true);
            failNext(reader);
        }
    }

    @Test
    void laterMessagesPassOneThatWaitsWhichThenRegainsItsPlace() {
        send("failing", "second", "third");
        long reader = reader(ORDERS);
        failNext(reader);
        failNext(reader);

        assertThat(text(take(reader, Scope.NONE))).isEqualTo("second");
        clock.advance(250);
        assertThat(drain(ORDERS)).containsExactly("failing", "third");
    }

    @Test
    void onePoisonMessageAmongGoodOnesIsDeadLetteredOnce() {
        send("good 0", "poison");
        Consumers consumers = new Consumers(4, text -> !text.equals("poison"));
        for (int second = 1; second <= 120; second++) {
            send("good " + second);
            consumers.runFor(1000);
        }
        awaitLog();

        assertThat(consumers.successes).hasSize(121);
        assertThat(consumers.failures).isEqualTo(10);
        assertThat(info(ORDERS).messages()).isZero();
        assertThat(info(ORDERS).departures().deadLettered()).isEqualTo(1);
        restart();
        Received dead = take(reader(Address.DEAD_LETTERS), Scope.NONE);
        assertThat(text(dead)).isEqualTo("poison");
        assertThat(dead.deliveryCount()).isEqualTo(1);
        assertThat(dead.deadLetter().queue()).isEqualTo("orders");
        assertThat(dead.deadLetter().attempts()).isEqualTo(10);
        assertThat(dead.deadLetter().reason()).contains("maxDeliveries");
        assertThat(drain(Address.DEAD_LETTERS)).isEmpty();
        assertThat(drain(ORDERS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3, 1, 10", "20, 15, 10", "2000, 15, 10", "200, 15, 3"})
    void aThirtyMinuteOutageDeadLettersNothing(int backlog, int sessions, int maxDeliveries) {
        declare(ORDERS, Map.of("maxDeliveries", "" + maxDeliveries));
        send(IntStream.range(0, backlog).mapToObj(i -> "order " + i).toArray(String[]::new));
        AtomicBoolean databaseIsUp = new AtomicBoolean();
        Consumers consumers = new Consumers(sessions, text -> databaseIsUp.get());

        consumers.runFor(Duration.ofMinutes(1).toMillis());
        int failuresInTheFirstMinute = consumers.failures;
        consumers.runFor(Duration.ofMinutes(29).toMillis());
        awaitLog();

        assertThat(info(ORDERS).outage()).isTrue();
        assertThat(info(ORDERS).messages()).isEqualTo(backlog);
        assertThat(info(Address.DEAD_LETTERS).messages()).isZero();
        assertThat(consumers.failures - failuresInTheFirstMinute).as("probes").isBetween(29, 29 * 60 * 4 + 1);

        databaseIsUp.set(true);
        consumers.runFor(31_000);
        assertThat(consumers.successes).hasSize(backlog).doesNotHaveDuplicates();
        assertThat(info(ORDERS).outage()).isFalse();
    }

    @Test
    void aRestartDuringAnOutageDeadLettersNothing() throws IOException {
        send("a", "b", "c", "d");
        new Consumers(2, text -> false).runFor(Duration.ofMinutes(15).toMillis());
        killAndRestart();
        new Consumers(2, text -> false).runFor(Duration.ofMinutes(15).toMillis());
        restart();

        assertThat(drain(ORDERS)).containsExactly("a", "b", "c", "d");
    }

    @Test
    void inAnOutageOneReaderProbesAtATime() {
        send("a", "b", "c", "d", "e");
        Consumers failing = new Consumers(1, text -> false);
        failing.runFor(1000);
        failing.close();
        clock.advance(60_000);
        long prober = reader(ORDERS);
        long other = reader(ORDERS);
        Scope.Local batch = newWork();

        assertThat(take(prober, batch)).isNotNull();
        CompletableFuture<Boolean> waiting = port.claim(other, Claim.next(true));
        assertThat(take(prober, batch)).isNotNull();
        assertThat(waiting).isNotDone();

        port.commit(batch).join();
        assertThat(waiting.join()).isTrue();
    }

    @Test
    void aRunOfPoisonMessagesDoesNotHoldUpLaterGoodOnes() {
        send(IntStream.range(0, 50).mapToObj(i -> "poison " + i).toArray(String[]::new));
        Consumers consumers = new Consumers(4, text -> text.startsWith("good"));
        consumers.runFor(5000);
        assertThat(info(ORDERS).outage()).isTrue();

        send("good");
        consumers.runFor(250);

        assertThat(consumers.successes).containsExactly("good");
    }

    @Test
    void rollingABatchBackTwiceIsNoOutage() {
        send("a", "b", "c", "d", "e");
        long reader = reader(ORDERS);
        for (int attempt = 0; attempt < 2; attempt++) {
            Scope.Local batch = newWork();
            for (int i = 0; i < 5; i++) {
                assertThat(take(reader, batch)).isNotNull();
            }
            port.rollback(batch).join();
        }
        clock.advance(250);

        assertThat(info(ORDERS).outage()).isFalse();
        assertThat(drain(ORDERS)).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void aMessageThatKillsTheProcessKeepsItsCountAndIsDeadLettered() throws IOException {
        declare(ORDERS, Map.of("maxDeliveries", "3"));
        send("killer", "innocent");
        for (int delivery = 1; delivery <= 3; delivery++) {
            Received received = take(reader(ORDERS), newWork());
            assertThat(text(received)).isEqualTo("killer");
            assertThat(received.deliveryCount()).isEqualTo(delivery);
            killAndRestart();
        }

        assertThat(drain(ORDERS)).containsExactly("innocent");
        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("killer");
    }

    @Test
    void aClaimThatIsGivenBackCostsNoAttempt() {
        send("untouched");
        long reader = reader(ORDERS);
        for (int i = 0; i < 20; i++) {
            assertThat(port.claim(reader, Claim.next(false)).join()).isTrue();
            port.release(reader).join();
        }

        assertThat(take(reader, Scope.NONE).deliveryCount()).isEqualTo(1);
    }

    @Test
    void aDeadLetterNeitherExpiresNorHasADeliveryLimit() {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        Scope.Local work = newWork();
        send(work, message("transactional", 4, clock.nowMs() + 1000), Delivery.EXPRESS);
        port.commit(work).join();
        failNext(reader(ORDERS));
        awaitLog();

        long reader = reader(Address.TRANSACTIONAL_DEAD_LETTERS);
        for (int i = 0; i < 20; i++) {
            clock.advance(30_000);
            assertThat(text(failNext(reader))).isEqualTo("transactional");
        }
    }

    @Test
    void anExpressDeadLetterStaysOffTheDisk() throws IOException {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        send(Scope.NONE, message("express poison", 4, 0), Delivery.EXPRESS);
        failNext(reader(ORDERS));
        awaitLog();

        assertThat(take(reader(Address.DEAD_LETTERS), Scope.NONE).delivery()).isEqualTo(Delivery.EXPRESS);
        assertThat(StoreFiles.contains(directory, "express poison")).isFalse();
    }

    /** Sessions that each wait for a message, handle it at once, and wait again. */
    private final class Consumers {
        private static final long TICK_MS = 50;

        final List<String> successes = new ArrayList<>();
        int failures;

        private final Map<Long, CompletableFuture<Boolean>> claims = new LinkedHashMap<>();
        private final Predicate<String> succeeds;

        Consumers(int count, Predicate<String> succeeds) {
            this.succeeds = succeeds;
            for (int i = 0; i < count; i++) {
                long reader = reader(ORDERS);
                claims.put(reader, port.claim(reader, Claim.next(true)));
            }
        }

        void runFor(long ms) {
            handleAll();
            for (long elapsed = 0; elapsed < ms; elapsed += TICK_MS) {
                clock.advance(TICK_MS);
                handleAll();
            }
        }

        void close() {
            claims.keySet().forEach(reader -> port.closeReader(reader).join());
        }

        private void handleAll() {
            while (claims.values().stream().anyMatch(CompletableFuture::isDone)) {
                claims.replaceAll((reader, claim) -> claim.isDone() ? handle(reader) : claim);
            }
        }

        private CompletableFuture<Boolean> handle(long reader) {
            Scope.Local work = newWork();
            String text = text(port.deliver(reader, work).join().orElseThrow());
            if (succeeds.test(text)) {
                successes.add(text);
                port.commit(work).join();
            } else {
                failures++;
                port.rollback(work).join();
            }
            return port.claim(reader, Claim.next(true));
        }
    }

    @Test
    void onlyWhatWasDeliveredIsChargedAndItRepeatsInOrder() {
        declare(ORDERS, Map.of("retryDelay", "0"));
        send("6", "7", "8", "9", "10");
        long reader = reader(ORDERS);
        for (int attempt = 1; attempt <= 6; attempt++) {
            Scope.Local work = newWork();
            for (String expected : List.of("6", "7")) {
                Received received = take(reader, work);
                assertThat(text(received) + " " + received.deliveryCount()).isEqualTo(expected + " " + attempt);
            }
            (attempt < 6 ? port.rollback(work) : port.commit(work)).join();
        }

        for (String expected : List.of("8", "9", "10")) {
            Received received = take(reader, Scope.NONE);
            assertThat(text(received) + " " + received.deliveryCount()).isEqualTo(expected + " 1");
        }
    }

    @Test
    void aMessageThatAlwaysOutlastsItsTransactionIsDeadLettered() {
        declare(ORDERS, Map.of("maxDeliveries", "3"));
        send("slow");
        long reader = reader(ORDERS);
        for (int attempt = 0; attempt < 3; attempt++) {
            BranchId xid = Xids.xid("attempt " + attempt);
            port.branches().start(xid, 10).join();
            assertThat(take(reader, xid)).isNotNull();
            clock.advance(11_000);
        }
        awaitLog();

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("slow");
    }

    @Test
    void aConsumerThatIsLostCountsTowardTheLimit() {
        declare(ORDERS, Map.of("maxDeliveries", "2"));
        send("fatal");
        for (int attempt = 0; attempt < 2; attempt++) {
            take(reader(ORDERS), newWork());
            port.close();
            port = engine.connect();
        }
        awaitLog();

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("fatal");
    }
}
