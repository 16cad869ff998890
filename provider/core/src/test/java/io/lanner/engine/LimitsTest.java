package io.lanner.engine;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.session.BranchException;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Scope;
import io.lanner.testing.Xids;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;

class LimitsTest extends EngineFixture {
    @Test
    void anExpiredMessageIsDroppedAndCountedWithOrWithoutAReader() {
        send(Scope.NONE, message("soon", 4, clock.nowMs() + 100), Delivery.RECOVERABLE);
        send(Scope.NONE, message("between sweeps", 4, clock.nowMs() + 200), Delivery.EXPRESS);
        send(Scope.NONE, message("later", 4, clock.nowMs() + 60_000), Delivery.RECOVERABLE);

        clock.advance(100);
        awaitLog();
        assertThat(info(ORDERS).departures().expired()).isEqualTo(1);
        clock.advance(100);
        assertThat(drain(ORDERS)).containsExactly("later");
        assertThat(info(ORDERS).departures().expired()).isEqualTo(2);
        assertThat(info(ORDERS).bytes()).isZero();
    }

    @Test
    void aMessageThatExpiresBetweenClaimAndDeliveryIsNotDelivered() {
        send(Scope.NONE, message("late", 4, clock.nowMs() + 100), Delivery.RECOVERABLE);
        long reader = reader(ORDERS);
        session.claim(reader, Claim.next(false)).join();
        clock.advance(100);

        assertThat(session.deliver(reader, Scope.NONE).join()).isEmpty();
    }

    @Test
    void anIdleQueueSetsNoAlarm() {
        send("plain");
        drain(ORDERS);
        CompletableFuture<Boolean> waiting = session.claim(reader(ORDERS), Claim.next(true));

        assertThat(waiting).isNotDone();
        assertThat(clock.alarms()).isZero();
    }

    @Test
    void anOversizedMessageIsRefusedAndItsTransactionCarriesOn() {
        settings = EngineSettings.limitedTo(1000, 1 << 20);
        restart();
        Scope.Local work = newWork();

        send(work, message("x".repeat(1000), 4, 0), Delivery.RECOVERABLE);
        assertThatThrownBy(() -> send(work, message("x".repeat(1001), 4, 0), Delivery.RECOVERABLE))
                .hasMessageContainingAll("1001 bytes", "orders", "1000 bytes", "maxMessageSize");
        session.commit(work).join();

        assertThat(drain(ORDERS)).hasSize(1);
    }

    @Test
    void anExpressBacklogIsRefusedAtItsLimitUntilSomeIsReceived() {
        settings = EngineSettings.limitedTo(1 << 20, 25_000);
        restart();
        Envelope message = message("x".repeat(10_000), 4, 0);
        send(Scope.NONE, message, Delivery.EXPRESS);
        send(Scope.NONE, message, Delivery.EXPRESS);

        assertThatThrownBy(() -> send(Scope.NONE, message, Delivery.EXPRESS))
                .hasMessageContainingAll("orders", "24 KB", "memoryLimit");
        send(Scope.NONE, message, Delivery.RECOVERABLE);
        take(reader(ORDERS), Scope.NONE);
        send(Scope.NONE, message, Delivery.EXPRESS);

        assertThat(drain(ORDERS)).hasSize(3);
    }

    @Test
    void uncommittedSendsAreLimitedAndEitherOutcomeFreesTheirMemory() {
        settings = EngineSettings.limitedTo(1 << 20, 15_000);
        restart();
        Envelope message = message("x".repeat(10_000), 4, 0);
        for (boolean commit : new boolean[] {false, true, true}) {
            Scope.Local work = newWork();
            send(work, message, Delivery.RECOVERABLE);
            assertThatThrownBy(() -> send(work, message, Delivery.RECOVERABLE))
                    .hasMessageContaining("Commit more often");
            (commit ? session.commit(work) : session.rollback(work)).join();
        }

        assertThat(drain(ORDERS)).hasSize(2);
    }

    @Test
    void aBranchThatTimesOutIsRolledBackAndNeverCommits() {
        BranchId xid = Xids.xid("slow");
        send("taken");
        session.branches().start(xid, 5).join();
        take(reader(ORDERS), xid);
        send(xid, message("never", 4, 0), Delivery.RECOVERABLE);

        clock.advance(4999);
        assertThat(drain(ORDERS)).isEmpty();
        clock.advance(1);

        assertThatThrownBy(() -> send(xid, message("late", 4, 0), Delivery.RECOVERABLE))
                .hasMessageContaining("timed out");
        assertRefused(XAException.XA_RBTIMEOUT, session.branches().end(xid, false));
        assertRefused(XAException.XA_RBTIMEOUT, session.branches().commit(xid, true));
        assertRefused(XAException.XAER_NOTA, session.branches().commit(xid, true));
        assertThat(drain(ORDERS)).containsExactly("taken");
    }

    @Test
    void aBranchWithNoTimeoutLastsUntilAWhileAfterItsStarterHasGone() {
        BranchId xid = Xids.xid("forgotten");
        send("taken");
        session.branches().start(xid, 0).join();
        take(reader(ORDERS), xid);
        session.branches().end(xid, false).join();
        clock.advance(Duration.ofDays(1).toMillis());
        session.close();
        session = engine.connect();
        assertThat(drain(ORDERS)).isEmpty();

        clock.advance(Duration.ofMinutes(5).toMillis());

        assertThat(drain(ORDERS)).containsExactly("taken");
    }

    private static void assertRefused(int xaCode, CompletableFuture<Void> answer) {
        assertThatThrownBy(answer::join)
                .cause()
                .isInstanceOfSatisfying(
                        BranchException.class, e -> assertThat(e.xaCode()).isEqualTo(xaCode));
    }

    @Test
    void whatExpiresBehindAnIdleConsumerFreesItsRoomForFreshMessages() {
        settings = EngineSettings.limitedTo(1 << 20, 250_000);
        restart();
        long idle = reader(ORDERS);
        for (int i = 0; i < 20; i++) {
            send(Scope.NONE, message("x".repeat(100_000), 4, clock.nowMs() + 10), Delivery.EXPRESS);
            clock.advance(1000);
        }
        send(Scope.NONE, message("fresh", 4, 0), Delivery.EXPRESS);

        assertThat(text(take(idle, Scope.NONE))).isEqualTo("fresh");
    }

    @Test
    void aBacklogLongerThanOneSweepExpiresWhole() {
        Scope.Local work = newWork();
        for (int i = 0; i < 25_000; i++) {
            send(work, message("stale", 4, clock.nowMs() + 10), Delivery.RECOVERABLE);
        }
        session.commit(work).join();

        await().until(() -> {
            clock.advance(10);
            return info(ORDERS).departures().expired() == 25_000;
        });
        assertThat(recordTypesAfterStopping()).containsExactly('I', 'L', 'Q');
    }

    @Test
    void aClosedEngineThatIsStillReferredToLetsGoOfItsBacklog() {
        WeakReference<Envelope> waiting = sendExpress();

        stop();

        await().until(() -> {
            System.gc();
            return waiting.get() == null;
        });
    }

    private WeakReference<Envelope> sendExpress() {
        Envelope message = message("waiting", 4, 0);
        send(Scope.NONE, message, Delivery.EXPRESS);
        return new WeakReference<>(message);
    }
}
