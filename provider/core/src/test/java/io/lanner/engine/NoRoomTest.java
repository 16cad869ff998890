package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Acknowledge;
import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.session.Scope;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a queue manager can still do when its log takes no new data. */
class NoRoomTest extends EngineFixture {
    private static final Address ADMIN = Address.queue("admin");

    @BeforeEach
    void fillTheDiskWithAMessageThatAsksForEverything() {
        declare(ADMIN, Map.of());
        declare(ORDERS, Map.of("journal", "true", "maxDeliveries", "1"));
        Map<String, Object> requests = Map.of(
                MsmqProperties.ADMIN_QUEUE,
                "admin",
                MsmqProperties.ACKNOWLEDGE,
                Acknowledge.POS_RECEIVE.flag() | Acknowledge.NEG_RECEIVE.flag(),
                MsmqProperties.JOURNAL,
                1);
        send(Scope.NONE, message("waiting", 4, clock.nowMs() + 1000, 0, requests), Delivery.RECOVERABLE);
        log.diskIsFull.set(true);
    }

    @Test
    void aNewMessageIsRefused() {
        assertThatThrownBy(() -> send("new")).hasMessageContaining("disk is full");
    }

    @Test
    void aReceiptHasItsAcknowledgmentAndItsCopy() {
        assertThat(drain(ORDERS)).containsExactly("waiting");

        assertThat(drain(Address.queue("orders;JOURNAL"))).containsExactly("waiting");
        assertThat(drain(ADMIN)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"purge", "delete", "expire", "fail", "operator"})
    void whateverTakesAMessageOutHasItsReports(String how) {
        switch (how) {
            case "purge" -> session.purge(reader(ORDERS)).join();
            case "delete" -> session.admin().deleteQueue(ORDERS).join();
            case "expire" -> clock.advance(1000);
            case "fail" -> failNext(reader(ORDERS));
            default ->
                session.admin().messages().delete("orders", lookupIds("orders")).join();
        }
        awaitLog();

        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("waiting");
        assertThat(drain(ADMIN)).hasSize(1);
    }

    @Test
    void aNewQueueOrTopicIsRefusedBeforeItIsMade() {
        log.cannotGrow.set(true);

        for (Address fresh : List.of(Address.queue("fresh"), Address.topic("fresh"))) {
            assertThatThrownBy(() -> declare(fresh, Map.of())).hasMessageContaining("disk is full");
        }
        declare(ORDERS, Map.of("label", "changed"));

        assertThat(session.admin().listQueues().join())
                .noneMatch(queue -> queue.name().equals("fresh"));
        restart();
        assertThat(info(ORDERS).properties().label()).isEqualTo("changed");
    }

    @Test
    void aPurgeThatCannotGoOnFailsAndIsFinishedOnceThereIsRoom() {
        log.reserveIsGone.set(true);

        assertThatThrownBy(session.purge(reader(ORDERS))::join).hasMessageContaining("no room for the dead letters");

        log.reserveIsGone.set(false);
        clock.advance(30_000);
        awaitLog();
        assertThat(info(ORDERS).messages()).isZero();
        assertThat(drain(Address.DEAD_LETTERS)).containsExactly("waiting");
    }

    @Test
    void aDeadLetterThatIsRefusedKeepsNoOtherMessageFromExpiring() {
        log.diskIsFull.set(false);
        for (long lifeMs : new long[] {1000, 5000}) {
            send(Scope.NONE, message("plain", 4, clock.nowMs() + lifeMs), Delivery.RECOVERABLE);
        }
        log.reserveIsGone.set(true);

        for (int second = 0; second < 6; second++) {
            clock.advance(1000);
            awaitLog();
        }

        assertThat(info(ORDERS).messages()).isEqualTo(1);
    }
}
