package io.lanner.cluster;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.support.Backoff;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;

/**
 * Gets a member a store, and a place among the others. A member without a store takes no part in elections: it may have
 * lost its disk, and with it its votes and the entries that it confirmed. The member's thread owns it.
 */
final class Joiner {
    private static final Logger LOG = System.getLogger(Joiner.class.getName());
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final Seat seat;
    private final Signal signal;
    private final Colleagues colleagues;
    private final Backoff pauses = new Backoff(FIRST_PAUSE.toMillis(), LONGEST_PAUSE.toMillis());
    private String lastObstacle = "";

    Joiner(Seat seat, Signal signal) {
        this.seat = seat;
        this.signal = signal;
        this.colleagues = new Colleagues(seat);
    }

    /** Refuses to put a copy in the place of messages that only this directory has. */
    static void checkLosesNothing(Seat seat, boolean clusterExists) {
        if (seat.files().hasOwnStore() && (clusterExists || !seat.isFirst())) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "Member " + seat.name() + " has a store of its own, "
                            + seat.files().store() + ". To begin a new cluster with it, list " + seat.name()
                            + " first, and start the others with no store. To give it up for a copy of the cluster's, move it away.");
        }
    }

    /** Makes one attempt to begin the cluster, or to copy its store. */
    void getStore() throws IOException {
        List<Sighting> others = colleagues.ask(seat.others());
        boolean clusterExists = others.stream().anyMatch(Sighting::isInCluster);
        checkLosesNothing(seat, clusterExists);
        // A member that does not answer could be all that is left of the cluster.
        if (seat.isFirst() && !clusterExists && others.stream().allMatch(Sighting::hasAnswered)) {
            seat.files().found(seat.settings().managerName(), seat.address());
            LOG.log(Level.INFO, "Member " + seat.name() + " begins a new cluster.");
            return;
        }
        attempt(() -> {
            try (Borrower borrower = new Borrower(seat, leaderAmong(others), signal)) {
                // Whatever this member once confirmed lies before an entry that is committed without it.
                long barrier = borrower.commitBarrier();
                borrower.copy(bookmark -> bookmark.entry().getIndex() >= barrier);
            }
        });
    }

    /** Makes one attempt to replace the store with a copy that includes all of this member's log. */
    void catchUp(RaftGroupId group, TermIndex last) {
        attempt(() -> {
            Sighting furthest = colleagues.ask(seat.others()).stream()
                    .filter(other -> other.isInCluster() && other.group().equals(group))
                    .max(Comparator.comparing(Sighting::isLeader)
                            .thenComparingLong(other -> other.view().position()))
                    .orElseThrow(() -> new IOException("No other member answers"));
            try (Borrower borrower = new Borrower(seat, furthest, signal)) {
                borrower.copy(bookmark -> bookmark.entry().compareTo(last) >= 0);
            }
        });
    }

    /** Makes one attempt to be added to the members. */
    void enrol(RaftGroupId group) {
        attempt(() -> {
            Sighting leader = leaderAmong(colleagues.ask(seat.others()));
            if (!leader.group().equals(group)) {
                throw new IOException(
                        "Member " + leader.member().name() + " leads another cluster than the one that was copied.");
            }
            if (!leader.members().contains(seat.address())) {
                colleagues.change(
                        leader,
                        Stream.concat(leader.members().stream(), Stream.of(seat.address()))
                                .toList());
            }
        });
    }

    private interface Step {
        void run() throws IOException;
    }

    /** Says what is in the way once it has lasted, and once. */
    private void attempt(Step step) {
        try {
            step.run();
            pauses.reset();
            lastObstacle = "";
        } catch (IOException | MessageQueueException e) {
            String obstacle = Replies.describe(e);
            if (pauses.isLongest() && !obstacle.equals(lastObstacle) && !signal.isClosing()) {
                lastObstacle = obstacle;
                LOG.log(Level.WARNING, "Member " + seat.name() + " is waiting to join. " + obstacle);
            }
            signal.pause(Duration.ofMillis(pauses.nextMs()));
        }
    }

    private Sighting leaderAmong(List<Sighting> others) throws IOException {
        Optional<Sighting> leader = Colleagues.leaderAmong(others);
        if (leader.isPresent()) {
            return leader.get();
        }
        StringJoiner why = new StringJoiner(" ").add("It finds no leader.");
        others.stream()
                .filter(other -> !other.hasAnswered())
                .forEach(other -> why.add(other.member() + " does not answer (" + other.problem() + ")."));
        if (seat.isFirst() && others.stream().noneMatch(Sighting::isInCluster)) {
            why.add("It begins a new cluster once every other member is running, and lists " + seat.name() + " first.");
        }
        throw new IOException(why.toString());
    }
}
