package io.lanner.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanner.api.Delivery;
import io.lanner.spi.UnreachableException;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Credentials;
import io.lanner.spi.session.RemoteClient;
import io.lanner.testing.Xids;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** An engine whose log another has taken over, and which does not know that yet. */
class TakenOverTest extends EngineFixture {
    @Test
    void itDoesNotTellAClientThatItsCallsWereNotApplied() {
        UUID client = UUID.randomUUID();
        RemoteClient earlier = engine.ownersHost().logIn(Credentials.OWNER, client);
        log.takenOver.set(true);
        assertUnanswered(
                engine.ownersHost().logIn(Credentials.OWNER, UUID.randomUUID()).appliedRequests());

        // The next leader may have this one, whatever became of it here.
        assertUnanswered(earlier.connect().send(1, ORDERS, message("in doubt", 4, 0), Delivery.RECOVERABLE));
        log.takenOver.set(false);
        assertUnanswered(engine.ownersHost().logIn(Credentials.OWNER, client).appliedRequests());
    }

    @Test
    void itDoesNotTellATransactionManagerThatABranchIsGone() {
        log.takenOver.set(true);

        assertUnanswered(port.branches().prepared());
        assertUnanswered(port.branches().commit(Xids.xid("prepared on the next leader"), false));
    }

    @Test
    void aGuestCountsAsDismissedBeforeItsWatchOrAnyCallHearsOfTheClose() {
        RemoteClient guest = engine.ownersHost().logIn(Credentials.OWNER, UUID.randomUUID());
        CompletableFuture<Void> watch = guest.watch();
        // Waiting readers are the first to be told.
        CompletableFuture<List<Boolean>> seen = port.claim(reader(ORDERS), Claim.next(true))
                .handle((found, failure) -> List.of(guest.isEnded(), watch.isDone()));
        assertThat(guest.isEnded()).isFalse();

        engine.close();

        assertThat(seen).isCompletedWithValue(List.of(true, false));
    }

    private static void assertUnanswered(CompletableFuture<?> call) {
        assertThatThrownBy(call::join).hasCauseInstanceOf(UnreachableException.class);
    }
}
