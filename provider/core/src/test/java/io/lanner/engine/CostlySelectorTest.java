package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.engine.runtime.Futures;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import io.lanner.support.HeapReserve;
import java.lang.ref.SoftReference;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Selectors and messages that are too costly to match in one hold of the lock. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class CostlySelectorTest extends EngineFixture {
    private static final Address NEWS = new Address(Address.Kind.TOPIC, "news");
    private static final Address OTHER = Address.queue("other");
    private static final String LONG_VALUE = "a".repeat(100_000);
    private static final String COSTLY = "p LIKE '%" + "a_".repeat(500) + "b%'";

    /** It takes hours on {@link #LONG_VALUE}. */
    private static final String ENDLESS = "p LIKE '%aaaaaaab%' OR ".repeat(40_000) + "FALSE";

    @Test
    void aCostlyMatchSelectsWhatACheapOneWouldAndInOrder() {
        sendWith(ORDERS, "no", LONG_VALUE);
        sendWith(ORDERS, "first", LONG_VALUE + "b");
        sendWith(ORDERS, "second", "a".repeat(1000) + "b");
        sendWith(ORDERS, "third", "a".repeat(2_000_000) + "b");
        long reader = reader(ORDERS, COSTLY);

        for (String expected : List.of("first", "second", "third")) {
            assertThat(session.claim(reader, Claim.next(false)).join()).isTrue();
            assertThat(text(session.deliver(reader, Scope.NONE).join().orElseThrow()))
                    .isEqualTo(expected);
        }
        assertThat(session.claim(reader, Claim.next(false)).join()).isFalse();
        assertThat(drain(ORDERS)).containsExactly("no");
    }

    @Test
    void anEndlessMatchHoldsUpNeitherItsQueueNorOtherCostlyMatches() {
        declare(OTHER, Map.of());
        sendWith(ORDERS, "long", LONG_VALUE.repeat(10));
        sendWith(OTHER, "costly", LONG_VALUE + "b");

        CompletableFuture<Boolean> endless = session.claim(reader(ORDERS, ENDLESS), Claim.next(false));

        assertThat(session.claim(reader(OTHER, COSTLY), Claim.next(false)).join())
                .isTrue();
        assertThat(endless).isNotDone();
        assertThat(drain(ORDERS)).containsExactly("long");
        assertThat(endless.join()).as("once its message has gone").isFalse();
    }

    @Test
    void aMessageThatComesBackIsMatchedAsItIsNow() {
        sendWith(ORDERS, "again", LONG_VALUE + "b");
        long selective = reader(ORDERS, COSTLY + " AND JMSXDeliveryCount = 2");
        assertThat(session.claim(selective, Claim.next(false)).join()).isFalse();

        failNext(reader(ORDERS));

        assertThat(session.claim(selective, Claim.next(false)).join()).isTrue();
    }

    @Test
    void manyWaitingSelectorsAreMatchedInSlices() {
        List<CompletableFuture<Boolean>> waiting = IntStream.range(0, 300)
                .mapToObj(i -> session.claim(reader(ORDERS, "p LIKE '%" + (i + 1000) + "%'"), Claim.next(true)))
                .toList();
        CompletableFuture<Boolean> last = waiting.get(299);

        sendWith(ORDERS, "for the last", "a".repeat(20_000) + "1299");

        assertThat(last).isNotDone();
        clock.advance(1000);
        assertThat(last).isCompletedWithValue(true);
    }

    @Test
    void oneReadersLongSearchDoesNotKeepTheNextFromItsMessage() {
        CompletableFuture<Boolean> searching = session.claim(reader(ORDERS, "p LIKE '%x%'"), Claim.next(true));
        CompletableFuture<Boolean> next = session.claim(reader(ORDERS, "p IS NOT NULL"), Claim.next(true));
        Scope.Local work = newWork();
        for (int i = 0; i < 500; i++) {
            send(work, with("other", "a".repeat(3000)), Delivery.RECOVERABLE);
        }

        session.commit(work).join();

        assertThat(next).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(true);
        assertThat(searching).isNotDone();
    }

    @Test
    void aTopicsCostlySelectorKeepsASessionsSendsInOrder() {
        declare(NEWS, Map.of());
        long costly = reader(NEWS, COSTLY + " OR p = 'short'");
        long all = reader(NEWS);

        Futures.forget(session.send(Scope.NONE, NEWS, with("1", LONG_VALUE + "b"), Delivery.EXPRESS));
        Futures.forget(session.send(Scope.NONE, NEWS, with("2", "short"), Delivery.EXPRESS));
        Futures.forget(session.send(Scope.NONE, NEWS, with("3", LONG_VALUE), Delivery.EXPRESS));
        await(session.send(Scope.NONE, NEWS, with("4", "short"), Delivery.EXPRESS));

        assertThat(takeAll(costly)).containsExactly("1", "2", "4");
        assertThat(takeAll(all)).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aPublishWaitsForAnEndlessSelectorWithoutTheLockAndOnlyWhileThatIsSubscribed() {
        declare(NEWS, Map.of());
        long endless = reader(NEWS, ENDLESS);
        long later = reader(NEWS, "p IS NOT NULL");

        CompletableFuture<Void> sent =
                engine.connect().send(Scope.NONE, NEWS, with("news", LONG_VALUE.repeat(10)), Delivery.EXPRESS);
        send("meanwhile");
        assertThat(drain(ORDERS)).containsExactly("meanwhile");
        assertThat(sent).isNotDone();

        session.closeReader(endless).join();
        sent.join();
        assertThat(takeAll(later)).containsExactly("news");
    }

    @Test
    void aCommitWaitsForThePipelinedSendsBeforeIt() {
        declare(NEWS, Map.of());
        long endless = reader(NEWS, ENDLESS);
        long all = reader(NEWS);
        RemoteClient.PipelinedSession remote = (RemoteClient.PipelinedSession) engine.connect();
        Scope.Local work = newWork();

        Futures.forget(remote.sendPipelined(work, NEWS, with("1", LONG_VALUE.repeat(10))));
        Futures.forget(remote.sendPipelined(work, NEWS, with("2", "short")));
        CompletableFuture<Void> committed = remote.commit(work);
        awaitLog();
        assertThat(committed).isNotDone();
        assertThat(takeAll(all)).isEmpty();

        session.closeReader(endless).join();
        await(committed);
        assertThat(takeAll(all)).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransactionsSendsKeepTheirOrderWhetherOrNotTheyAreAwaited(boolean pipelinedFirst) {
        declare(NEWS, Map.of());
        long all = reader(NEWS);
        long endless = reader(NEWS, "p <> 'short' AND (" + ENDLESS + ")");
        RemoteClient.PipelinedSession remote = (RemoteClient.PipelinedSession) engine.connect();
        Scope.Local work = newWork();
        Function<Envelope, CompletableFuture<Void>> pipelined = message -> remote.sendPipelined(work, NEWS, message);
        Function<Envelope, CompletableFuture<Void>> awaited =
                message -> remote.send(work, NEWS, message, Delivery.RECOVERABLE);

        Futures.forget((pipelinedFirst ? pipelined : awaited).apply(with("1", LONG_VALUE.repeat(10))));

        CompletableFuture<Void> second = (pipelinedFirst ? awaited : pipelined).apply(with("2", "short"));
        CompletableFuture<Void> committed = remote.commit(work);
        session.closeReader(endless).join();

        await(CompletableFuture.allOf(second, committed));
        assertThat(takeAll(all)).containsExactly("1", "2");
    }

    @Test
    void aRollbackThatWaitsTakesNoSendOfTheNextTransaction() {
        declare(NEWS, Map.of());
        long endless = reader(NEWS, ENDLESS);
        RemoteClient.PipelinedSession remote = (RemoteClient.PipelinedSession) engine.connect();
        Scope.Local work = newWork();

        Futures.forget(remote.sendPipelined(work, NEWS, with("undone", LONG_VALUE.repeat(10))));
        Futures.forget(remote.rollback(work));
        Futures.forget(remote.sendPipelined(work, ORDERS, with("kept", "short")));
        CompletableFuture<Void> committed = remote.commit(work);
        session.closeReader(endless).join();

        await(committed);
        assertThat(drain(ORDERS)).containsExactly("kept");
    }

    @Test
    void aHeapThatIsFullForAWhileCostsNoSubscriberItsMessage() throws ReflectiveOperationException {
        declare(NEWS, Map.of());
        long costly = reader(NEWS, COSTLY);
        Field reserve = HeapReserve.class.getDeclaredField("reserve");
        reserve.setAccessible(true);
        reserve.set(null, new ReserveThatAWorkerMissesOnce());
        try {
            await(session.send(Scope.NONE, NEWS, with("news", LONG_VALUE + "b"), Delivery.EXPRESS));
        } finally {
            reserve.set(null, new SoftReference<byte[]>(null));
        }

        assertThat(takeAll(costly)).containsExactly("news");
    }

    @Test
    void thousandsOfSubscriptionsEachGetWhatTheySelect() {
        declare(NEWS, Map.of());
        List<Long> readers = IntStream.range(0, 3000)
                .mapToObj(i -> reader(NEWS, "p = '" + i % 1500 + "'"))
                .toList();

        sendWith(NEWS, "news", "1499");

        assertThat(IntStream.range(0, 3000).filter(i -> take(readers.get(i), Scope.NONE) != null))
                .containsExactly(1499, 2999);
    }

    /** Calls that wait in line go on by alarms. */
    private void await(CompletableFuture<Void> call) {
        while (!call.isDone()) {
            clock.advance(0);
            Thread.onSpinWait();
        }
        call.join();
    }

    private List<String> takeAll(long reader) {
        return Stream.generate(() -> text(take(reader, Scope.NONE)))
                .takeWhile(Objects::nonNull)
                .toList();
    }

    private Envelope with(String text, String value) {
        return message(text, 0, Map.of("p", value));
    }

    private void sendWith(Address destination, String text, String value) {
        session.send(Scope.NONE, destination, with(text, value), Delivery.RECOVERABLE)
                .join();
    }

    /** The first wait of the selectors' thread for the heap is in vain. */
    private static final class ReserveThatAWorkerMissesOnce extends SoftReference<byte[]> {
        private int waits;

        ReserveThatAWorkerMissesOnce() {
            super(null);
        }

        @Override
        public byte[] get() {
            if (!Thread.currentThread().getName().endsWith("selectors")) {
                return new byte[0];
            }
            if (StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getMethodName().equals("require")))) {
                throw new OutOfMemoryError();
            }
            return waits++ == 0 ? null : new byte[0];
        }
    }
}
