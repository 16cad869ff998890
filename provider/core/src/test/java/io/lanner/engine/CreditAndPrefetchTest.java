package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Headers;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that save a remote client round trips: reading ahead, and sending on credit. */
class CreditAndPrefetchTest extends EngineFixture {
    private RemoteClient connection;
    private RemoteClient.PipelinedSession remote;

    @BeforeEach
    void admit() {
        session.admin().users().add("shop", Machine.QUICK_SECRET, Grant.DEFAULT).join();
        connection = engine.authenticator(false).logIn(new Credentials("shop", "secret"), UUID.randomUUID());
        remote = connection.connect(1, "a test");
    }

    @Test
    void whatIsGivenBackWasNeverDeliveredEvenAfterAKill() throws IOException {
        send("1", "2", "3", "4");
        long reader = open();
        assertThat(ahead(reader, 3)).containsExactly("1", "2", "3");
        assertThat(text(take(reader(ORDERS), newWork()))).isEqualTo("4");

        remote.deliverPrefetched(reader, Scope.NONE, 1).join();
        remote.release(reader).join();
        killAndRestart();

        assertThat(deliveryCounts()).containsExactly("2:1", "3:1", "4:2");
        assertThat(recordTypesAfterStopping()).doesNotContain('M', '\0');
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatMayHaveBeenSeenIsMarkedAndThenGoesOneByOne(boolean kill) throws IOException {
        declare(ORDERS, Map.of("maxDeliveries", "2"));
        send("1", "2", "3");
        assertThat(ahead(open(), 2)).containsExactly("1", "2");

        if (kill) {
            killAndRestart();
        } else {
            connection.close();
        }
        remote = engine.authenticator(false)
                .logIn(new Credentials("shop", "secret"), UUID.randomUUID())
                .connect(1, "a test");
        long again = open();
        assertThat(ahead(again, 2)).isEmpty();
        remote.release(again).join();

        assertThat(deliveryCounts()).containsExactly("1:2", "2:2", "3:1");
    }

    @Test
    void onlyDeliveredMessagesAreChargedARollback() {
        send("1", "2", "3");
        long reader = open();
        ahead(reader, 3);
        Scope.Local work = newWork();
        remote.deliverPrefetched(reader, work, 2).join();
        remote.release(reader).join();
        remote.rollback(work).join();

        assertThat(deliveryCounts()).containsExactly("1:2", "2:2", "3:1");
    }

    @Test
    void aGroupedOrExpiringMessageEndsWhatGoesAhead() {
        send("1");
        send(Scope.NONE, message("grouped", 0, Map.of(Headers.GROUP, "g")), Delivery.RECOVERABLE);
        send(Scope.NONE, message("expiring", 4, clock.nowMs() + 500), Delivery.RECOVERABLE);
        long reader = open();
        assertThat(ahead(reader, 10)).containsExactly("1");
        remote.deliverPrefetched(reader, Scope.NONE, 1).join();

        for (String single : List.of("grouped", "expiring")) {
            assertThat(ahead(reader, 10)).isEmpty();
            assertThat(text(remote.deliver(reader, Scope.NONE).join().orElseThrow()))
                    .isEqualTo(single);
        }
    }

    @Test
    void messagesThatCannotBeReadStayInTheirQueue() {
        send("1", "2");
        restart();
        remote = engine.authenticator(false)
                .logIn(new Credentials("shop", "secret"), UUID.randomUUID())
                .connect(1, "a test");
        long reader = open();
        log.heapIsFull.set(true);
        assertThat(ahead(reader, 2)).isEmpty();
        log.heapIsFull.set(false);
        remote.release(reader).join();

        assertThat(deliveryCounts()).containsExactly("1:1", "2:1");
    }

    @Test
    void aRefusedSendThatNoOneWaitedForFailsItsCommit() {
        Scope.Local work = newWork();
        remote.sendPipelined(work, ORDERS, message("1", 4, 0)).join();
        remote.sendPipelined(work, Address.queue("missing"), message("2", 4, 0)).join();

        assertThatThrownBy(remote.commit(1, work)::join)
                .hasMessageContainingAll("rolled back", "'missing' does not exist");
        assertThat(connection.appliedRequests().join()).isEmpty();
        assertThat(info(ORDERS).bytes()).isZero();
    }

    private long open() {
        return remote.openReader(new ReaderSpec(ORDERS, "", ReaderSpec.Kind.PLAIN, "", false, 0))
                .join();
    }

    private List<String> ahead(long reader, int most) {
        return remote.prefetch(reader, 0, most).join().orElseThrow().stream()
                .map(EngineFixture::text)
                .toList();
    }

    private List<String> deliveryCounts() {
        long reader = reader(ORDERS);
        return Stream.generate(() -> take(reader, Scope.NONE))
                .takeWhile(Objects::nonNull)
                .map(received -> text(received) + ":" + received.deliveryCount())
                .toList();
    }
}
