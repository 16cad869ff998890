package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.api.QueueProperties;
import io.lanner.engine.storage.MemoryLimit;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Scope;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A run of express sends goes without the guard, and no caller can tell. */
class ExpressBufferTest extends EngineFixture {
    @Test
    void everyCallSeesTheSendsBeforeItInOrderOfPriority() {
        express("first", "second");
        send(Scope.NONE, message("urgent", 9, 0), Delivery.EXPRESS);

        assertThat(info(ORDERS).messages()).isEqualTo(3);
        express("third");
        send("stored");
        assertThat(drain(ORDERS)).containsExactly("urgent", "first", "second", "third", "stored");
    }

    @Test
    void aReaderThatBeginsToWaitIsWokenByTheNextSend() {
        express("first", "second");
        drain(ORDERS);
        CompletableFuture<Boolean> claim = session.claim(reader(ORDERS), Claim.next(true));

        express("third");

        assertThat(claim).isCompletedWithValue(true);
    }

    @Test
    void whatWouldRefuseASendStillDoes() {
        express("first", "second");
        declare(ORDERS, Map.of("quota", "0"));
        assertThatThrownBy(() -> express("over")).hasMessageContaining("has a quota of 0 KB");

        declare(ORDERS, Map.of("quota", "unlimited"));
        express("third", "fourth");
        session.admin().setQuota(0).join();
        assertThatThrownBy(() -> express("over")).hasMessageContaining("The queue manager has a quota");

        session.admin().setQuota(QueueProperties.UNLIMITED).join();
        express("fifth", "sixth");
        session.admin().deleteQueue(ORDERS).join();
        assertThatThrownBy(() -> express("lost")).hasMessageContaining("does not exist");
    }

    @Test
    void aClosedPortOrEngineTakesNothing() {
        express("first", "second");
        session.close();
        assertThatThrownBy(() -> express("late")).hasMessageContaining("connection is closed");

        session = engine.connect();
        express("third", "fourth");
        engine.close();
        assertThatThrownBy(() -> express("late")).hasMessageContaining("queue manager is closed");
    }

    @Test
    void theLimitsOnMemoryAndSizeHoldExactly() {
        settings = EngineSettings.limitedTo(2000, 8 << 20);
        restart();
        Envelope message = message("x".repeat(1000), 4, 0);
        express("first", "second");
        assertThatThrownBy(() -> express("x".repeat(2001))).hasMessageContaining("over the limit");
        drain(ORDERS);

        assertThatThrownBy(() -> Stream.generate(() -> message)
                        .limit(10_000)
                        .forEach(each -> send(Scope.NONE, each, Delivery.EXPRESS)))
                .hasMessageContaining("No memory");

        long unlocked = info(ORDERS).messages();
        drain(ORDERS);
        // A quota keeps every send under the lock.
        declare(ORDERS, Map.of("quota", "1000000"));
        assertThatThrownBy(
                        () -> Stream.generate(() -> message).forEach(each -> send(Scope.NONE, each, Delivery.EXPRESS)))
                .hasMessageContaining("No memory");
        assertThat(unlocked).isEqualTo(info(ORDERS).messages());
        assertThat(unlocked * MemoryLimit.cost(message)).isBetween(6L << 20, 7L << 20);
    }

    @Test
    void aReceiverThatRacesASenderGetsEveryMessageInOrderWithoutBeingLeftWaiting() {
        int count = 100_000;
        CompletableFuture<Void> sending = CompletableFuture.runAsync(
                () -> IntStream.range(0, count).forEach(number -> express(Integer.toString(number))));
        long reader = reader(ORDERS);

        for (int number = 0; number < count; number++) {
            session.claim(reader, Claim.next(true)).join();
            assertThat(text(session.deliver(reader, Scope.NONE).join().orElseThrow()))
                    .isEqualTo(Integer.toString(number));
        }
        sending.join();
    }

    private void express(String... texts) {
        for (String text : texts) {
            send(Scope.NONE, message(text, 4, 0), Delivery.EXPRESS);
        }
    }
}
