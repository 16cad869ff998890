package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plain subscriber that falls behind never stops a persistent publish. */
class SubscriberOverflowTest extends SmallHeapFixture {
    private static final Address PRICES = Address.topic("prices");
    private static final String PADDING = " ".repeat(10_000);

    private long stalled;

    @BeforeEach
    void subscribe() {
        declare(PRICES, Map.of());
        stalled = reader(PRICES);
    }

    @Test
    void whatItHasNoMemoryForWaitsInTheLogAndComesInOrder() {
        long quick = reader(PRICES);
        for (int i = 0; i < 300; i++) {
            int number = i;
            if (i % 10 == 0) {
                session.branches()
                        .commit(prepare("branch" + i, branch -> publish(branch, number)), false)
                        .join();
            } else {
                publish(Scope.NONE, i);
            }
            assertThat(text(take(quick, Scope.NONE))).isEqualTo(i + PADDING);
        }

        assertThat(pool("express").usedBytes()).isLessThan(1 << 20);
        assertThat(fill(() -> session.send(Scope.NONE, PRICES, message(PADDING, 4, 0), Delivery.EXPRESS)
                        .join()))
                .hasMessageContaining("subscription 'prices;");
        assertBystanderIsServed();
        for (int i = 0; i < 300; i++) {
            assertThat(text(take(stalled, Scope.NONE))).isEqualTo(i + PADDING);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingOfItStaysInTheLogAfterItsCloseOrAKill(boolean kill) throws IOException {
        IntStream.range(0, 300).forEach(number -> publish(Scope.NONE, number));

        if (kill) {
            killAndRestart();
        } else {
            session.closeReader(stalled).join();
            assertThat(pool("express").usedBytes()).isZero();
        }

        awaitLog();
        assertThat(recordTypesAfterStopping()).doesNotContain('B');
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic's quota", "manager's quota", "disk"})
    void pastItsShareOfTheStoreItEndsAndThePublishSucceeds(String full) {
        switch (full) {
            case "topic's quota" -> declare(PRICES, Map.of("quota", "2000"));
            case "manager's quota" -> session.admin().setQuota(4000).join();
            default -> log.freeBytes.set(2000 << 10);
        }
        long quick = reader(PRICES);

        for (int i = 0; i < 300; i++) {
            publish(Scope.NONE, i);
            assertThat(text(take(quick, Scope.NONE))).isEqualTo(i + PADDING);
        }

        assertThatThrownBy(() -> take(stalled, Scope.NONE)).hasMessageContainingAll("has ended", full);
        session.closeReader(stalled).join();
        assertThat(session.admin().describeManager().join().bytes()).isZero();
    }

    @Test
    void oneWhoseClientHasGoneDoesNotStopExpressPublishesEither() {
        session.closeReader(stalled).join();
        session.admin().users().add("shop", Machine.QUICK_SECRET, Grant.DEFAULT).join();
        RemoteClient client = engine.authenticator(false).logIn(new Credentials("shop", "secret"), UUID.randomUUID());
        RemoteClient.PipelinedSession remote = client.connect(1, "a test");
        remote.resume(new RemoteClient.Resumption(30_000, List.of(), List.of())).join();
        remote.openReader(new ReaderSpec(PRICES, "", ReaderSpec.Kind.PLAIN, "1", false, 0))
                .join();
        client.close();
        assertThat(session.admin().listTopics().join().get(0).subscriptions()).hasSize(1);

        for (int i = 0; i < 300; i++) {
            session.send(Scope.NONE, PRICES, message(PADDING, 4, 0), Delivery.EXPRESS)
                    .join();
        }

        assertThat(session.admin().listTopics().join().get(0).subscriptions()).isEmpty();
    }

    private void publish(Scope scope, int number) {
        session.send(scope, PRICES, message(number + PADDING, 4, 0), Delivery.RECOVERABLE)
                .join();
    }
}
