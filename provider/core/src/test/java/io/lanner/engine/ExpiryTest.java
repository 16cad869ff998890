package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.api.MessageClass;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.Scope;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where an expired message goes, and when. */
class ExpiryTest extends EngineFixture {
    private static final Address EXPIRED = Address.queue("expired");

    @ParameterizedTest
    @CsvSource({"RECOVERABLE, 1", "RECOVERABLE, 4", "EXPRESS, 4"})
    void oneThatHasFailedIsADeadLetterOnTime(Delivery delivery, int failures) {
        declare(ORDERS, Map.of("expiryQueue", "expired", "retryDelay", "100"));
        send(Scope.NONE, message("failed", 4, clock.nowMs() + 1000), delivery);
        long reader = reader(ORDERS);
        for (int i = 0; i < failures; i++) {
            clock.advance(240);
            assertThat(failNext(reader)).isNotNull();
        }

        settleAfter(1000 - 240L * failures);
        restart();

        Received dead = take(reader(Address.DEAD_LETTERS), Scope.NONE);
        assertThat(text(dead)).isEqualTo("failed");
        assertThat(dead.deadLetter().reason()).contains("ran out after " + failures + " failed");
        assertThat(dead.deadLetter().messageClass()).isEqualTo(MessageClass.NACK_RECEIVE_TIMEOUT);
        assertThat(drain(EXPIRED)).isEmpty();
    }

    @Test
    void oneThatExpiresDuringTheDeliveryThatFailsIsADeadLetter() {
        send(Scope.NONE, message("slow", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);
        Scope.Local work = newWork();
        take(reader(ORDERS), work);
        clock.advance(5000);

        session.rollback(work).join();
        awaitLog();

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("slow");
    }

    @Test
    void anyOtherGoesToTheExpiryQueueAndCanBeReplayed() {
        declare(ORDERS, Map.of("expiryQueue", "expired"));
        send(Scope.NONE, message("stored", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);
        send(Scope.NONE, message("express", 4, clock.nowMs() + 1000), Delivery.EXPRESS);

        settleAfter(1000);
        assertThat(info(ORDERS).departures().expired()).isEqualTo(2);
        restart();
        settleAfter(60_000);

        session.admin().messages().replay("expired", lookupIds("expired")).join();
        assertThat(drain(ORDERS)).containsExactly("stored", "express");
        assertThat(drain(Address.DEAD_LETTERS)).isEmpty();
    }

    @Test
    void theDeadLetterQueueStandsInForAnExpiryQueueThatWasDeleted() {
        declare(ORDERS, Map.of("expiryQueue", "expired"));
        session.admin().deleteQueue(EXPIRED).join();
        send(Scope.NONE, message("kept", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);

        settleAfter(1000);

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("kept");
    }

    @Test
    void aQueueIsNotItsOwnExpiryQueue() {
        assertThatThrownBy(() -> declare(ORDERS, Map.of("expiryQueue", "Orders")))
                .hasMessageContaining("expiryQueue must be another queue");
    }

    @Test
    void aDelayedMessageFreesItsQuotaWhenItExpires() {
        send(Scope.NONE, message("delayed", 4, clock.nowMs() + 1000, 3_600_000, Map.of()), Delivery.RECOVERABLE);

        settleAfter(999);
        assertThat(info(ORDERS).bytes()).isPositive();
        settleAfter(1);
        assertThat(info(ORDERS).bytes()).isZero();
        assertThat(info(ORDERS).departures().expired()).isEqualTo(1);
    }

    @Test
    void oneThatTheHeapHasNoRoomForIsKeptOnceItHas() {
        send(Scope.NONE, message("failed", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);
        failNext(reader(ORDERS));
        restart();
        log.heapIsFull.set(true);
        settleAfter(1000);

        log.heapIsFull.set(false);
        settleAfter(30_000);

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("failed");
    }

    private void settleAfter(long ms) {
        clock.advance(ms);
        awaitLog();
    }
}
