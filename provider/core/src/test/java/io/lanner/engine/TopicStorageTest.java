package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TopicStorageTest extends EngineFixture {
    private static final Address PRICES = Address.topic("prices");

    @BeforeEach
    void declareTheTopic() {
        declare(PRICES, Map.of());
    }

    @Test
    void oneStoredBodyServesAllSubscribersUntilTheLastHasIt() throws IOException {
        List.of("a", "b", "c")
                .forEach(name -> session.closeReader(subscribe(name)).join());
        publish(Scope.NONE, "the one body");
        assertThat(recordTypesAfterStopping())
                .filteredOn(type -> "MBP".indexOf(type) >= 0)
                .containsExactly('B', 'P', 'P', 'P');
        start();

        for (String name : List.of("a", "b", "c")) {
            assertThat(text(take(subscribe(name), Scope.NONE))).isEqualTo("the one body");
            killAndRestart();
        }

        assertThat(recordTypesAfterStopping()).doesNotContain('B', 'P');
    }

    @Test
    void aBodyThatManySubscribersHoldInMemoryCountsOnce() {
        settings = EngineSettings.limitedTo(1 << 20, 150_000);
        restart();
        List<Long> readers = Stream.generate(() -> reader(PRICES)).limit(50).toList();

        Runnable publish = () -> session.send(Scope.NONE, PRICES, message("x".repeat(100_000), 4, 0), Delivery.EXPRESS)
                .join();

        publish.run();
        assertThatThrownBy(publish::run).hasMessageContaining("non-durable subscriptions");
        readers.forEach(reader -> session.closeReader(reader).join());
        reader(PRICES);
        publish.run();
    }

    @Test
    void unsubscribingWaitsForWhatABranchHasReceivedAndDropsWhatOneHasSent() throws IOException {
        long reader = subscribe("leaving");
        publish(Scope.NONE, "received in the branch");
        publish(Scope.NONE, "waiting");
        BranchId receiver = prepare("receiver", branch -> take(reader, branch));
        BranchId xid = prepare("sender", branch -> publish(branch, "sent in the branch"));
        session.closeReader(reader).join();
        assertThatThrownBy(session.unsubscribe("leaving")::join).hasMessageContaining("prepared transaction");
        session.branches().rollback(receiver).join();

        session.unsubscribe("leaving").join();
        killAndRestart();
        session.branches().commit(xid, false).join();

        assertThat(take(subscribe("leaving"), Scope.NONE)).isNull();
        assertThat(recordTypesAfterStopping()).containsExactly('I', 'L', 'Q', 'T', 'S');
    }

    @Test
    void aSubscribersPoisonIsDeadLetteredWithoutTouchingTheOthers() {
        declare(PRICES, Map.of("maxDeliveries", "1"));
        long failing = subscribe("failing");
        long healthy = subscribe("healthy");
        publish(Scope.NONE, "poison for one");

        failNext(failing);
        awaitLog();

        assertThat(text(take(healthy, Scope.NONE))).isEqualTo("poison for one");
        Received dead = take(reader(Address.DEAD_LETTERS, "JMS_Lanner_OriginalQueue = 'prices;failing'"), Scope.NONE);
        assertThat(text(dead)).isEqualTo("poison for one");
    }

    private long subscribe(String name) {
        return session.openReader(new ReaderSpec(PRICES, "", ReaderSpec.Kind.SHARED_DURABLE, name, false, 0))
                .join();
    }

    private void publish(Scope scope, String text) {
        session.send(scope, PRICES, message(text, 4, 0), Delivery.RECOVERABLE).join();
    }

    @Test
    void aRecoverableMessageThatNoOneStoresDoesNotOvertakeOneThatIsStored() {
        session.openReader(new ReaderSpec(PRICES, "n = 0", ReaderSpec.Kind.SHARED_DURABLE, "some", false, 0))
                .join();
        long plain = reader(PRICES);
        List<String> received = new ArrayList<>();
        List<String> sent = IntStream.range(0, 400).mapToObj(String::valueOf).toList();
        for (String text : sent) {
            var unused = session.send(
                    Scope.NONE,
                    PRICES,
                    message(text, 0, Map.of("n", Integer.parseInt(text) % 2)),
                    Delivery.RECOVERABLE);
            Optional.ofNullable(text(take(plain, Scope.NONE))).ifPresent(received::add);
        }
        awaitLog();
        Stream.generate(() -> text(take(plain, Scope.NONE)))
                .takeWhile(Objects::nonNull)
                .forEach(received::add);

        assertThat(received).isEqualTo(sent);
    }
}
