package io.lanner.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lanner.log.Change;
import io.lanner.log.Log;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What keeps a leader from doing harm, on a founder that is still its cluster's only member. */
@Tag("slow")
class LeaderTest extends ClusterFixture {
    private Replica replica;
    private Node node;

    @BeforeEach
    void lead() throws IOException {
        // No shorter election timeout would do: Ratis also steps down when the JVM has paused for twice that.
        Seat seat = Seat.of(cluster("shop").layout.data("a"));
        seat.files().found("shop", seat.address());
        replica = closing(Replica.open(seat.files().store()));
        Lender lender = new Lender(replica, seat.files().store());
        node = closing(Node.start(seat, replica.stored(), new ReplicaMachine(replica, lender, new Signal())));
    }

    @Test
    void aLeaderWhoseDiskHangsStepsDownAndItsOldEngineCanWriteNoMore() throws IOException {
        long term = awaitTermAfter(0);
        EntryWriter oldEngine = new EntryWriter(term, node::commit);

        // A flush holds this for as long as its sync takes.
        Replica hanging = replica;
        synchronized (hanging) {
            assertThatThrownBy(oldEngine::endBatch).hasCauseInstanceOf(TimeoutException.class);
        }
        EntryWriter newEngine = new EntryWriter(awaitTermAfter(term), node::commit);

        assertThatThrownBy(new EntryWriter(term, node::commit)::endBatch).hasMessageContaining("an earlier term");
        newEngine.add(new Change().put(Log.OWN_KEY + 1, new byte[] {7}));
        newEngine.endBatch();
        assertThat(replica.read(Log.OWN_KEY + 1)).containsExactly(7);
    }

    @Test
    void theThreadThatCanKeepRatisFromClosingIsStoppedFirst() {
        String name = "a@" + replica.stored().group() + "-" + Node.EVICTOR;
        List<Thread> evictors = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(name))
                .toList();

        node.stopEvictor();

        assertThat(evictors).hasSize(1).noneMatch(Thread::isAlive);
    }

    private long awaitTermAfter(long earlier) {
        return await().atMost(RunningCluster.PATIENCE)
                .until(() -> node.leadingTerm().orElse(0), term -> term > earlier);
    }
}
