package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.api.QueueProperties;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Send credit is room that is set aside, and that is revoked before whatever would refuse it. */
class SendCreditTest extends SmallHeapFixture {
    private static final long LIFE_MS = RemoteClient.CREDIT_LIFE.toMillis();

    private final UUID clientId = UUID.randomUUID();
    private RemoteClient client;
    private RemoteClient.PipelinedSession remote;
    private long lastRequest;

    @BeforeEach
    void admit() {
        declare(ORDERS, Map.of("quota", "64"));
        session.admin().users().add("shop", Machine.QUICK_SECRET, Grant.DEFAULT).join();
        connect();
    }

    @Test
    void itIsASmallPartOfWhatIsFreeAndOnlyForSendsThatTheQueueTakes() {
        Address ledger = Address.queue("ledger");
        declare(ledger, Map.of("kind", "transactional"));

        assertThat(remote.credit(ORDERS, false).join()).isEqualTo(1024);
        assertThat(remote.credit(ledger, false).join()).isZero();
        assertThat(remote.credit(ledger, true).join()).isPositive();
        long together = LongStream.range(2, 200)
                .map(id -> client.connect(id, "a test").credit(ORDERS, false).join())
                .sum();
        assertThat(together).isLessThan(64 * 1024 / 8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void othersCannotTakeItHoweverLateItsSendsAre(boolean reconnects) {
        remote.credit(ORDERS, false).join();
        if (reconnects) {
            client.close();
        }

        fill(() -> awaitWithClock(session.send(Scope.NONE, ORDERS, message("", 4, 0), Delivery.EXPRESS)));
        if (reconnects) {
            connect();
        }

        assertThat(onCredit(600)).isCompleted();
        assertThat(onCredit(600)).isCompletedExceptionally();
        assertThat(info(ORDERS).bytes()).isLessThanOrEqualTo(64 * 1024);
    }

    @Test
    void aSendThatOnlyCreditKeepsOutWaitsUntilThatIsGivenBack() {
        remote.credit(ORDERS, false).join();

        CompletableFuture<Void> large =
                session.send(Scope.NONE, ORDERS, message("x".repeat(65_000), 4, 0), Delivery.EXPRESS);
        CompletableFuture<Void> later = session.send(Scope.NONE, ORDERS, message("later", 4, 0), Delivery.EXPRESS);
        assertThat(remote.credit(ORDERS, false).join()).isZero();
        remote.returnCredit(ORDERS, false).join();

        awaitWithClock(CompletableFuture.allOf(large, later));
        assertThat(drain(ORDERS)).map(String::length).containsExactly(65_000, 5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deletion", "queue's quota", "manager's quota"})
    void whatWouldRefuseItReturnsOnlyWhenItHasLapsed(String change) {
        remote.credit(ORDERS, false).join();

        CompletableFuture<Void> changed = switch (change) {
            case "deletion" -> session.admin().deleteQueue(ORDERS);
            case "queue's quota" ->
                session.admin().declare(ORDERS, QueueProperties.NONE.withQuotaKb(0), Declaration.UPDATE);
            default -> session.admin().setQuota(0);
        };
        awaitLog();
        clock.advance(LIFE_MS);

        assertThat(changed).isNotDone();
        assertThat(onCredit(100)).isCompleted();
        assertThat(remote.send(++lastRequest, ORDERS, message("awaited", 4, 0), Delivery.EXPRESS))
                .isCompletedExceptionally();
        awaitWithClock(changed);
    }

    @Test
    void sendsThatWaitBehindAnotherKeepItWhenItIsGivenBack() {
        Address other = Address.queue("full");
        declare(other, Map.of("quota", "64"));
        RemoteClient.PipelinedSession second = client.connect(2, "a test");
        second.credit(other, false).join();
        remote.credit(ORDERS, false).join();
        fill(() -> awaitWithClock(session.send(Scope.NONE, ORDERS, message("", 4, 0), Delivery.EXPRESS)));
        CompletableFuture<Void> inFront =
                remote.send(++lastRequest, other, message("x".repeat(65_000), 4, 0), Delivery.EXPRESS);
        CompletableFuture<Void> behind = onCredit(600);
        assertThat(behind).isNotDone();

        CompletableFuture<Void> returned = remote.returnCredit(ORDERS, false);
        second.returnCredit(other, false).join();
        assertThat(session.send(Scope.NONE, ORDERS, message("x".repeat(600), 4, 0), Delivery.EXPRESS))
                .isNotCompleted();
        CompletableFuture<Long> renewed = remote.credit(ORDERS, false);

        assertThat(renewed).isNotDone();
        awaitWithClock(CompletableFuture.allOf(inFront, behind, returned, renewed));
    }

    @Test
    void aSendThatItsClientHasNotCountedUsesNoneOfIt() {
        remote.credit(ORDERS, false).join();
        remote.send(++lastRequest, ORDERS, message("x".repeat(2000), 4, 0), Delivery.EXPRESS)
                .join();
        fill(() -> awaitWithClock(session.send(Scope.NONE, ORDERS, message("", 4, 0), Delivery.EXPRESS)));

        assertThat(onCredit(600)).isCompleted();
    }

    @Test
    void aTopicWithAQuotaGivesNoneBeforeItHasASubscriber() {
        Address prices = Address.topic("prices");
        declare(prices, Map.of());
        assertThat(remote.credit(prices, false).join()).isPositive();
        remote.returnCredit(prices, false).join();

        declare(prices, Map.of("quota", "1"));

        assertThat(remote.credit(prices, false).join()).isZero();
    }

    @Test
    void itsMemoryComesBackWithItsSessionOrWhenItsClientStaysAway() {
        remote.credit(ORDERS, false).join();
        RemoteClient.PipelinedSession closing = client.connect(2, "a test");
        closing.credit(ORDERS, true).join();
        assertThat(pool("express").usedBytes()).isPositive();
        assertThat(pool("uncommitted").usedBytes()).isPositive();

        closing.close();
        client.close();
        clock.advance(3_600_000);

        assertThat(pool("express").usedBytes()).isZero();
        assertThat(pool("uncommitted").usedBytes()).isZero();
    }

    private void connect() {
        client = engine.authenticator(false).logIn(new Credentials("shop", "secret"), clientId);
        remote = client.connect(1, "a test");
        remote.resume(new RemoteClient.Resumption(3_600_000, List.of(), List.of()))
                .join();
    }

    private CompletableFuture<Void> onCredit(int bytes) {
        return remote.sendOnCredit(++lastRequest, ORDERS, message("x".repeat(bytes), 4, 0));
    }

    private void awaitWithClock(CompletableFuture<Void> result) {
        while (!result.isDone()) {
            clock.advance(1);
        }
        result.join();
    }
}
