package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.BodyType;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Headers;
import io.lanner.spi.message.MessageId;
import io.lanner.spi.message.MsmqProperties;
import io.lanner.spi.session.Scope;
import io.lanner.testing.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a step of a manager's own wall clock does to forwarding: nothing. */
class ForwardingClockTest extends NetworkFixture {
    private static final long HOUR = 3_600_000;

    private final MessageId.Source ids = new MessageId.Source();

    @ParameterizedTest
    @ValueSource(longs = {-500 * HOUR, 500 * HOUR})
    void aWaitingMessageLeavesWithTheTimeThatItHasLeft(long stepMs) {
        start(a);
        send(clock.nowMs() + 100 * HOUR, clock.nowMs(), Map.of());
        send(0, clock.nowMs(), Map.of(MsmqProperties.TIME_TO_REACH_QUEUE, 100 * HOUR));
        clock.advance(20 * HOUR);
        clock.step(stepMs);
        start(b);
        untilDelivered(a);

        assertThat(receive(b, "orders", 0))
                .map(arrived -> arrived.message().arrivalDeadline() - clock.nowMs())
                .hasSize(2)
                .allSatisfy(leftMs -> assertThat(leftMs).isBetween(79 * HOUR, 80 * HOUR));
    }

    @Test
    void aStepBackDoesNotLengthenTheDelayOfAWaitingMessage() {
        start(a);
        send(0, clock.nowMs() + 1000, Map.of());
        clock.step(-500 * HOUR);
        start(b);
        untilDelivered(a);
        clock.advance(1000);

        assertThat(receive(b, "orders", 0)).hasSize(1);
    }

    @Test
    void eachDelayKeepsItsLengthWhicheverStepsCameAfterItsSend() {
        start(a);
        long first = clock.nowMs() + HOUR;
        send(0, first, Map.of());
        clock.step(2 * HOUR);
        long second = clock.nowMs() + HOUR;
        send(0, second, Map.of());
        clock.step(5 * HOUR);
        long third = clock.nowMs() + HOUR;
        send(0, third, Map.of());
        start(b);
        untilDelivered(a);
        assertThat(receive(b, "orders", 0)).isEmpty();

        clock.advance(HOUR);

        assertThat(receive(b, "orders", 0))
                .map(arrived -> arrived.message().delayedUntil())
                .containsExactly(first + 7 * HOUR, second + 5 * HOUR, third);
    }

    @Test
    void aWarningOfClonesEndsOnTime() throws IOException {
        start(b, a);
        Machine clone = machine("a");
        clone.store = StoreFiles.killedCopy(a.store, Files.createTempDirectory(root, "copy"));
        clone.peers.put("b", b);
        start(clone);
        until(() -> !b.session.admin().describeManager().join().warnings().isEmpty());
        clone.stop();
        clock.advance(10_000);

        clock.step(-500 * HOUR);
        clock.advance(120_000);

        assertThat(b.session.admin().describeManager().join().warnings()).isEmpty();
    }

    @Test
    void aStreamThatIsNeverQuietGetsItsReceiptOnTime() {
        AnonymousPeer.addTo(a);
        start(a);
        declare(a, "orders", Map.of("srmp", "true"));
        Envelope first = message("orders", "1", 4, null, Map.of());
        AnonymousPeer.sendInStream(a, first, "uid:win\\1", 1);

        clock.step(-500 * HOUR);
        for (int repeats = 0; repeats < 30; repeats++) {
            clock.advance(400);
            AnonymousPeer.sendInStream(a, first, "uid:win\\1", 1);
        }

        assertThat(a.session.admin().listOutgoing().join()).hasSize(1);
    }

    @Test
    void aCachedEntryOfTheDirectoryIsRefreshedOnTime() {
        a.directory = Optional.of("b");
        start(b, a);
        declare(b, ".\\invoices", Map.of("basePriority", "1"));
        send(a, "b\\invoices", "1");
        declare(b, ".\\invoices", Map.of("basePriority", "2"));

        clock.step(-500 * HOUR);

        until(() -> {
            send(a, "b\\invoices", "2");
            return outgoing(a, "b\\invoices").basePriority() == 2;
        });
    }

    private void send(long expiration, long deliveryTime, Map<String, Object> properties) {
        Address to = Address.queue(ORDERS_ON_B);
        Headers headers = new Headers(
                ids.next(),
                4,
                expiration,
                deliveryTime,
                clock.nowMs(),
                BodyType.NONE,
                to,
                null,
                null,
                null,
                properties);
        answer(a.session.send(Scope.NONE, to, Envelope.of(headers, new byte[0]), Delivery.RECOVERABLE));
    }
}
