package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.Scope;
import io.lanner.testing.Xids;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A destination goes, or is purged, while work on it is under way. */
class DeletionTest extends EngineFixture {
    private static final Address OUT = Address.queue("out");
    private static final Address NEWS = Address.topic("news");

    @BeforeEach
    void addATargetAndAMessage() {
        declare(OUT, Map.of());
        send("relayed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "one phase", "prepare"})
    void aCommitIntoADeletedQueueFailsAndGivesBackWhatItReceived(String how) {
        BranchId xid = Xids.xid(how);
        Scope.Local local = newWork();
        session.branches().start(xid, 0).join();
        relay(how.equals("local") ? local : xid, OUT);
        session.branches().end(xid, false).join();

        // Not awaited, since a commit must fail from the moment that the deletion is asked for.
        var unused = session.admin().deleteQueue(OUT);
        CompletableFuture<?> commit = switch (how) {
            case "local" -> session.commit(local);
            case "one phase" -> session.branches().commit(xid, true);
            default -> session.branches().prepare(xid);
        };

        assertThatThrownBy(commit::join)
                .hasMessageContaining("rolled back, as it has sent to the queue 'out', which has been deleted");
        declare(OUT, Map.of());
        restart();
        assertThat(drain(ORDERS)).containsExactly("relayed");
        assertThat(drain(OUT)).isEmpty();
    }

    @Test
    void aCommitIntoATemporaryQueueThatHasEndedFails() {
        Address replies = Address.temporary(Address.Kind.TEMPORARY_QUEUE);
        Scope.Local work = newWork();
        try (ManagerSession caller = engine.connect()) {
            caller.createTemporary(replies).join();
            relay(work, replies);
        }

        assertThatThrownBy(session.commit(work)::join).hasMessageContaining("has been deleted");
        assertThat(drain(ORDERS)).containsExactly("relayed");
    }

    @Test
    void aPreparedBranchBlocksTheDeletionOfBothItsQueues() throws IOException {
        BranchId xid = prepare("relay", branch -> relay(branch, OUT));
        killAndRestart();

        for (Address queue : List.of(ORDERS, OUT)) {
            assertThatThrownBy(session.admin().deleteQueue(queue)::join)
                    .hasMessageContaining("prepared transaction " + xid);
        }

        session.branches().commit(xid, false).join();
        assertThat(drain(OUT)).containsExactly("relayed");
        session.admin().deleteQueue(ORDERS).join();
        session.admin().deleteQueue(OUT).join();
    }

    @Test
    void aPublisherDoesNotCareThatASubscriberHasLeft() {
        declare(NEWS, Map.of());
        long leaving = reader(NEWS);
        long staying = reader(NEWS);
        Scope.Local work = newWork();
        relay(work, NEWS);

        session.closeReader(leaving).join();
        session.commit(work).join();

        assertThat(text(take(staying, Scope.NONE))).isEqualTo("relayed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPurgesRecordGoesWithTheLastMessageThatItMarked(boolean commit) {
        Scope.Local work = newWork();
        long reader = reader(ORDERS);
        take(reader, work);
        for (int i = 0; i < 3; i++) {
            send("purged");
            session.purge(reader).join();
        }

        (commit ? session.commit(work) : session.rollback(work)).join();
        awaitLog();

        assertThat(recordTypesAfterStopping()).containsOnly('I', 'L', 'Q');
    }

    @Test
    void aPurgesRecordStaysUntilThen() throws IOException {
        long reader = reader(ORDERS);
        take(reader, newWork());
        session.purge(reader).join();
        session.purge(reader).join();
        send("later");

        killAndRestart();

        assertThat(drain(ORDERS)).containsExactly("later");
        awaitLog();
        assertThat(recordTypesAfterStopping()).containsOnly('I', 'L', 'Q');
    }

    private void relay(Scope scope, Address target) {
        session.send(scope, target, take(reader(ORDERS), scope).message(), Delivery.RECOVERABLE)
                .join();
    }
}
