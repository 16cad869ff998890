package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.Scope;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How beans on any number of servers keep the order of a transactional queue, and of a message group. */
class TurnTest extends EngineFixture {
    private static final Address LEDGER = Address.queue("ledger");

    private long one;
    private long other;

    @BeforeEach
    void fillATransactionalQueue() {
        declare(LEDGER, Map.of("kind", "transactional"));
        Scope.Local work = newWork();
        session.send(work, LEDGER, message("first", 4, 0), Delivery.RECOVERABLE).join();
        session.send(work, LEDGER, message("second", 4, 0), Delivery.RECOVERABLE)
                .join();
        session.commit(work).join();
        one = ordered(LEDGER);
        other = ordered(LEDGER);
    }

    @Test
    void aTurnOutlastsTheCommitAndPassesToWhoeverHasWaited() {
        Scope.Local work = newWork();
        take(one, work);
        CompletableFuture<Boolean> waiting = session.claim(other, Claim.next(true));
        session.commit(work).join();
        session.release(one).join();
        assertThat(waiting).isNotDone();

        assertThat(take(one, Scope.NONE)).isNull();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("second");
    }

    @Test
    void givingAMessageBackEndsTheTurn() {
        session.claim(one, Claim.next(false)).join();
        CompletableFuture<Boolean> waiting = session.claim(other, Claim.next(true));
        assertThat(waiting).isNotDone();

        session.release(one).join();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("first");
    }

    @Test
    void aReaderThatClosesLeavesTheNextWaitingForItsWork() {
        Scope.Local work = newWork();
        take(one, work);
        CompletableFuture<Boolean> waiting = session.claim(other, Claim.next(true));
        session.closeReader(one).join();
        assertThat(waiting).isNotDone();

        session.rollback(work).join();
        assertThat(waiting).isCompletedWithValue(true);
        assertThat(text(take(other, Scope.NONE))).isEqualTo("first");
    }

    @Test
    void aBranchInDoubtHoldsTheQueueBackAfterARestart() throws IOException {
        BranchId branch = new BranchId(1, new byte[] {1}, new byte[0]);
        session.branches().start(branch, 0).join();
        take(one, branch);
        session.branches().end(branch, false).join();
        session.branches().prepare(branch).join();
        killAndRestart();

        long reader = ordered(LEDGER);
        assertThat(take(reader, Scope.NONE)).isNull();
        session.branches().commit(branch, false).join();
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

    @Test
    void aWorkerKeepsAGroupPastTheCommitUntilItClaimsAgain() {
        sendInAGroup("first", "second");
        send("ungrouped");
        long worker = open(ORDERS, ReaderSpec.Kind.PLAIN);
        long second = open(ORDERS, ReaderSpec.Kind.PLAIN);
        Scope.Local work = newWork();
        assertThat(text(take(worker, work))).isEqualTo("first");
        session.commit(work).join();
        assertThat(text(take(second, Scope.NONE))).isEqualTo("ungrouped");
        CompletableFuture<Boolean> waiting = session.claim(second, Claim.next(true));
        assertThat(waiting).isNotDone();

        assertThat(take(worker, Scope.NONE)).isNull();
        assertThat(text(take(second, Scope.NONE))).isEqualTo("second");
    }

    @Test
    void aWorkerThatFailsAndClosesLeavesItsGroupInOrder() {
        sendInAGroup("first", "second");
        long worker = open(ORDERS, ReaderSpec.Kind.PLAIN);
        failNext(worker);
        failNext(worker);
        clock.advance(250);
        assertThat(drain(ORDERS)).isEmpty();

        session.closeReader(worker).join();
        assertThat(drain(ORDERS)).containsExactly("first", "second");
    }

    private void sendInAGroup(String... texts) {
        for (String text : texts) {
            send(Scope.NONE, message(text, 0, Map.of("JMSXGroupID", "one")), Delivery.RECOVERABLE);
        }
    }

    private long ordered(Address queue) {
        return open(queue, ReaderSpec.Kind.ORDERED);
    }

    private long open(Address queue, ReaderSpec.Kind kind) {
        return session.openReader(
                        new ReaderSpec(queue, "", kind, "", false, newWork().id()).keepingGroups())
                .join();
    }
}
