package io.lanner.engine;

import static io.lanner.testing.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Scope;
import io.lanner.testing.StoreFiles;
import io.lanner.testing.Xids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurabilityTest extends EngineFixture {
    @Test
    void orderIsByPriorityThenCommitAndSurvivesAKill() throws IOException {
        Scope.Local early = newWork();
        send(early, message("sent first, committed last", 4, 0), Delivery.RECOVERABLE);
        send("plain");
        send(Scope.NONE, message("low", 0, 0), Delivery.RECOVERABLE);
        send(Scope.NONE, message("high", 9, 0), Delivery.RECOVERABLE);
        session.commit(early).join();
        killAndRestart();
        send("after the restart");

        assertThat(drain(ORDERS))
                .containsExactly("high", "plain", "sent first, committed last", "after the restart", "low");
    }

    @Test
    void expressMessagesWriteNothing() throws IOException {
        send("makes the store ready");
        drain(ORDERS);
        awaitLog();
        Map<String, Long> before = StoreFiles.fingerprint(StoreFiles.killedCopy(directory, root.resolve("before")));
        long reader = reader(ORDERS);

        for (int i = 0; i < 2000; i++) {
            send(Scope.NONE, message("express", 4, 0), Delivery.EXPRESS);
            failNext(reader);
            assertThat(take(reader, Scope.NONE).delivery()).isEqualTo(Delivery.EXPRESS);
        }

        assertThat(StoreFiles.fingerprint(directory)).isEqualTo(before);
    }

    @Test
    void anAutomaticAcknowledgmentSurvivesAKill() throws IOException {
        send("received", "listened to", "left");
        long reader = reader(ORDERS);
        take(reader, Scope.NONE);
        Scope.Local work = newWork();
        take(reader, work);
        session.acknowledge(work).join();

        killAndRestart();

        assertThat(drain(ORDERS)).containsExactly("left");
    }

    @Test
    void uncommittedWorkIsUndoneByAKill() throws IOException {
        send("taken");
        Scope.Local work = newWork();
        take(reader(ORDERS), work);
        send(work, message("uncommitted", 4, 0), Delivery.RECOVERABLE);

        killAndRestart();

        assertThat(drain(ORDERS)).containsExactly("taken");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchAwaitsItsOutcomeAcrossKills(boolean commit) throws IOException {
        BranchId xid = Xids.xid("in doubt");
        send("received");
        session.branches().start(xid, 1).join();
        take(reader(ORDERS), xid);
        send(xid, message("sent", 4, 0), Delivery.EXPRESS);
        session.branches().end(xid, false).join();
        assertThat(session.branches().prepare(xid).join()).isTrue();
        clock.advance(Duration.ofDays(1).toMillis());

        killAndRestart();
        killAndRestart();
        assertThat(session.branches().prepared().join()).containsExactly(xid);
        assertThat(drain(ORDERS)).isEmpty();
        (commit ? session.branches().commit(xid, false) : session.branches().rollback(xid)).join();
        killAndRestart();

        assertThat(session.branches().prepared().join()).isEmpty();
        assertThat(drain(ORDERS)).containsExactly(commit ? "sent" : "received");
    }

    @Test
    void everyWayOfLeavingGivesItsRecordsBack() {
        declare(ORDERS, Map.of("maxDeliveries", "2"));
        long reader = reader(ORDERS);
        for (String outcome : List.of("received", "dead", "expired", "rolled back")) {
            BranchId xid = Xids.xid(outcome);
            session.branches().start(xid, 0).join();
            send(xid, message(outcome, 4, outcome.equals("expired") ? clock.nowMs() + 1 : 0), Delivery.RECOVERABLE);
            session.branches().end(xid, false).join();
            session.branches().prepare(xid).join();
            (outcome.equals("rolled back")
                            ? session.branches().rollback(xid)
                            : session.branches().commit(xid, false))
                    .join();
        }
        failNext(reader);
        take(reader, Scope.NONE);
        failNext(reader);
        failNext(reader);
        clock.advance(1000);
        awaitLog();
        assertThat(drain(Address.TRANSACTIONAL_DEAD_LETTERS)).containsExactly("dead");
        assertThat(recordTypesAfterStopping()).containsExactly('I', 'L', 'Q', 'Q');
    }

    @Test
    void aDamagedMessageIsNotDeliveredAndDoesNotBlockItsQueue() throws IOException {
        send("damaged later, and too large to be cached" + " ".repeat(5000), "whole");
        StoreFiles.damage(directory, "damaged later");

        assertThatThrownBy(() -> take(reader(ORDERS), Scope.NONE)).hasMessageContaining("checksum");
        assertThat(drain(ORDERS)).containsExactly("whole");
        assertThat(info(ORDERS).messages()).isEqualTo(1);
    }

    @Test
    void aKillWhileARemovalWaitsForTheLogLeavesTheMessageWhole() throws IOException {
        commitInTwoPhases("placed");
        log.holdNextDelete.set(true);
        long reader = reader(ORDERS);
        session.claim(reader, Claim.next(false)).join();

        assertThat(session.deliver(reader, Scope.NONE)).isNotDone();
        killAndRestart();

        assertThat(drain(ORDERS)).containsExactly("placed");
    }

    @Test
    void aCommittedBranchStaysFinishedOnceItsSegmentsAreReclaimed() throws IOException {
        commitInTwoPhases("once");
        Path first = StoreFiles.segments(directory).get(0);
        Address churn = Address.queue("churn");
        declare(churn, Map.of());
        await().pollInterval(Duration.ofMillis(1)).until(() -> {
            session.send(Scope.NONE, churn, message("x".repeat(400_000), 4, 0), Delivery.RECOVERABLE)
                    .join();
            drain(churn);
            declare(Address.queue("pin " + UUID.randomUUID()), Map.of());
            return !Files.exists(first);
        });

        killAndRestart();

        assertThat(session.branches().prepared().join()).isEmpty();
        assertThat(drain(ORDERS)).containsExactly("once");
    }

    @Test
    void aLargeMessageThatAKillCutShortIsAbsentAndTakesNoSpace() throws IOException {
        send("before");
        Path killed = StoreFiles.killedCopy(directory, root.resolve("killed"));
        send("x".repeat(1_500_000) + "its end");
        for (Path segment : StoreFiles.segments(killed)) {
            Files.write(segment, Files.readAllBytes(directory.resolve(segment.getFileName())));
        }
        StoreFiles.damage(killed, "its end");
        directory = killed;
        restart();

        assertThat(drain(ORDERS)).containsExactly("before");
        restart();
        assertThat(StoreFiles.contains(directory, "xxxxxxxx")).isFalse();
    }

    @Test
    void aMessageTooLargeForTheHeapStaysAndIsPassed() {
        declare(ORDERS, Map.of("maxDeliveries", "1"));
        send("large" + " ".repeat(5000), "small");
        long reader = reader(ORDERS);
        log.heapIsFull.set(true);

        assertThatThrownBy(() -> take(reader, Scope.NONE)).hasMessageContaining("Raise the heap");
        assertThat(drain(ORDERS)).containsExactly("small");

        log.heapIsFull.set(false);
        clock.advance(30_000);
        Scope.Local work = newWork();
        take(reader, work);
        log.heapIsFull.set(true);
        session.rollback(work).join();
        log.heapIsFull.set(false);
        clock.advance(30_000);
        assertThat(drain(ORDERS)).as("what is delivered past its limit").isEmpty();
        awaitLog();
        assertThat(drain(Address.DEAD_LETTERS)).hasSize(1);
    }

    @Test
    void aDelayedMessageWaitsForItsTimeAcrossAKill() throws IOException {
        send(Scope.NONE, message("delayed", 60_000, Map.of()), Delivery.RECOVERABLE);
        send("prompt");
        clock.advance(30_000);
        killAndRestart();
        assertThat(drain(ORDERS)).containsExactly("prompt");
        CompletableFuture<Boolean> waiting = session.claim(reader(ORDERS), Claim.next(true));

        clock.advance(29_999);
        assertThat(waiting).isNotDone();
        clock.advance(1);
        assertThat(waiting).isCompletedWithValue(true);
    }

    @Test
    void aQueueThatARefusedDeclarationHasCreatedIsStored() {
        Address made = Address.queue("made");
        assertThatThrownBy(() -> declare(Address.queue("made,PRIVATE=" + session.managerId() + "\\000000ff"), Map.of()))
                .hasMessageContaining("does not exist");
        session.send(Scope.NONE, made, message("kept", 4, 0), Delivery.RECOVERABLE)
                .join();

        restart();

        assertThat(drain(made)).containsExactly("kept");
    }

    private void commitInTwoPhases(String text) {
        BranchId xid = Xids.xid(text);
        session.branches().start(xid, 0).join();
        send(xid, message(text, 4, 0), Delivery.RECOVERABLE);
        session.branches().end(xid, false).join();
        session.branches().prepare(xid).join();
        session.branches().commit(xid, false).join();
    }
}
