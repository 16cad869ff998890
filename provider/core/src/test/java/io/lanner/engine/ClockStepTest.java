package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Access;
import io.lanner.api.Delivery;
import io.lanner.api.Share;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone sets the wall clock while messages wait. */
class ClockStepTest extends EngineFixture {
    private static final long HOUR_MS = 3_600_000;

    @ParameterizedTest
    @ValueSource(longs = {HOUR_MS, -HOUR_MS})
    void aRetryWaitsAsLongAsItWouldHave(long stepMs) {
        send("failing");
        long reader = reader(ORDERS);
        failNext(reader);
        failNext(reader);

        clock.step(stepMs);

        assertComesAfter(250, reader);
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR_MS, -HOUR_MS})
    void aDelayEndsWhenItWouldHaveWhetherItBeganBeforeOrAfter(long stepMs) {
        send(Scope.NONE, message("before", 1000, Map.of()), Delivery.RECOVERABLE);
        clock.step(stepMs);
        send(Scope.NONE, message("after", 3000, Map.of()), Delivery.RECOVERABLE);
        send(Scope.NONE, message("after a restart", 6000, Map.of()), Delivery.RECOVERABLE);

        assertComesAfter(1000, reader(ORDERS));
        assertComesAfter(2000, reader(ORDERS));
        restart();
        assertComesAfter(3000, reader(ORDERS));
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR_MS, -HOUR_MS})
    void aMessageLivesAsLongAsItWouldHaveEvenIfItIsMoved(long stepMs) {
        declare(Address.queue("held"), Map.of());
        send(Scope.NONE, message("before", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);
        clock.step(stepMs);
        send(Scope.NONE, message("after", 4, clock.nowMs() + 1000), Delivery.RECOVERABLE);
        session.admin().messages().move("orders", lookupIds("orders"), "held").join();

        clock.advance(999);
        assertThat(lookupIds("held")).hasSize(2);
        clock.advance(1);
        assertThat(lookupIds("held")).isEmpty();
    }

    @Test
    void aStartFindsADelayedMessageThatAPreparedBranchHasMoved() {
        send(Scope.NONE, message("moved", 1000, Map.of()), Delivery.RECOVERABLE);
        clock.advance(1000);
        Address held = Address.queue("orders;held");
        long target = session.openReader(new ReaderSpec(held, Access.MOVE, Share.DENY_NONE))
                .join();
        BranchId xid = prepare(
                "moving",
                branch -> session.move(
                                branch, reader(ORDERS), lookupIds("orders").get(0), target)
                        .join());

        clock.step(-HOUR_MS);
        restart();
        session.branches().commit(xid, false).join();

        assertThat(drain(held)).containsExactly("moved");
    }

    private void assertComesAfter(long ms, long reader) {
        CompletableFuture<Boolean> claim = session.claim(reader, Claim.next(true));
        clock.advance(ms - 1);
        assertThat(claim).isNotDone();
        clock.advance(1);
        assertThat(claim).isCompletedWithValue(true);
        session.deliver(reader, Scope.NONE).join();
    }
}
