package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.Address;
import io.lanner.spi.BranchId;
import io.lanner.spi.Claim;
import io.lanner.spi.ReaderSpec;
import io.lanner.spi.Scope;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Ordered readers, which is how beans on any number of servers keep a transactional queue's order. */
class TurnTest extends EngineFixture {
    private static final Address LEDGER = Address.queue("ledger");

    private long one;
    private long other;

    @BeforeEach
    void fillATransactionalQueue() {
        declare(LEDGER, Map.of("kind", "transactional"));
        Scope.Local work = newWork();
        port.send(work, LEDGER, message("first", 4, 0), Delivery.RECOVERABLE).join();
        port.send(work, LEDGER, message("second", 4, 0), Delivery.RECOVERABLE).join();
        port.commit(work).join();
        one = ordered(LEDGER);
        other = ordered(LEDGER);
    }

    @Test
    void aTurnOutlastsTheCommitAndPassesToWhoeverHasWaited() {
        Scope.Local work = newWork();
        take(one, work);
        CompletableFuture<Boolean> waiting = port.claim(other, Claim.next(true));
        port.commit(work).join();
        port.release(one).join();
        assertThat(waiting).isNotDone();

        assertThat(take(one, Scope.NONE)).isNull();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("second");
    }

    @Test
    void givingAMessageBackEndsTheTurn() {
        port.claim(one, Claim.next(false)).join();
        CompletableFuture<Boolean> waiting = port.claim(other, Claim.next(true));
        assertThat(waiting).isNotDone();

        port.release(one).join();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("first");
    }

    @Test
    void aReaderThatClosesLeavesTheNextWaitingForItsWork() {
        Scope.Local work = newWork();
        take(one, work);
        CompletableFuture<Boolean> waiting = port.claim(other, Claim.next(true));
        port.closeReader(one).join();
        assertThat(waiting).isNotDone();

        port.rollback(work).join();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("first");
    }

    @Test
    void aBranchInDoubtHoldsTheQueueBackAfterARestart() throws IOException {
        BranchId branch = new BranchId(1, new byte[] {1}, new byte[0]);
        port.branches().start(branch, 0).join();
        take(one, branch);
        port.branches().end(branch, false).join();
        port.branches().prepare(branch).join();
        killAndRestart();

        long reader = ordered(LEDGER);
        assertThat(take(reader, Scope.NONE)).isNull();
        port.branches().commit(branch, false).join();
        assertThat(text(take(reader, Scope.NONE))).isEqualTo("second");
    }

    @Test
    void otherQueuesAndPlainReadersHaveNoTurns() {
        take(one, newWork());
        assertThat(drain(LEDGER)).containsExactly("second");

        send("first", "second");
        take(ordered(ORDERS), newWork());
        assertThat(text(take(ordered(ORDERS), newWork()))).isEqualTo("second");
    }

    private long ordered(Address queue) {
        return port.openReader(new ReaderSpec(
                        queue, "", ReaderSpec.Kind.ORDERED, "", false, newWork().id()))
                .join();
    }
}
