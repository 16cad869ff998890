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
class DeposedLeaderTest extends EngineFixture {
    @Test
    void itDoesNotTellAClientThatItsCallsWereNotApplied() {
        UUID client = UUID.randomUUID();
        RemoteClient earlier = engine.authenticator(true).logIn(Credentials.OWNER, client);
        log.takenOver.set(true);
        assertUnanswered(engine.authenticator(true)
                .logIn(Credentials.OWNER, UUID.randomUUID())
                .appliedRequests());

        // The next leader may have this one, whatever became of it here.
        assertUnanswered(earlier.connect(1, "a test").send(1, ORDERS, message("in doubt", 4, 0), Delivery.RECOVERABLE));
        log.takenOver.set(false);
        assertUnanswered(
                engine.authenticator(true).logIn(Credentials.OWNER, client).appliedRequests());
    }

    @Test
    void itDoesNotTellATransactionManagerThatABranchIsGone() {
        log.takenOver.set(true);

        assertUnanswered(session.branches().prepared());
        assertUnanswered(session.branches().commit(Xids.xid("prepared on the next leader"), false));
    }

    @Test
    void aRemoteClientCountsAsEndedBeforeItsWatchOrAnyCallHearsOfTheClose() {
        RemoteClient connection = engine.authenticator(true).logIn(Credentials.OWNER, UUID.randomUUID());
        CompletableFuture<Void> watch = connection.watch();
        // Waiting readers are the first to be told.
        CompletableFuture<List<Boolean>> seen = session.claim(reader(ORDERS), Claim.next(true))
                .handle((found, failure) -> List.of(connection.isEnded(), watch.isDone()));
        assertThat(connection.isEnded()).isFalse();

        engine.close();

        assertThat(seen).isCompletedWithValue(List.of(true, false));
    }

    private static void assertUnanswered(CompletableFuture<?> call) {
        assertThatThrownBy(call::join).hasCauseInstanceOf(UnreachableException.class);
    }
}
