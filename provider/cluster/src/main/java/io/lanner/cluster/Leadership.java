package io.lanner.cluster;

import io.lanner.api.MessageQueueException;
import io.lanner.embedded.Standby;
import io.lanner.spi.admin.MemberInfo;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the engine while a member leads, and a new one for each term. The member's thread owns it. */
final class Leadership implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Leadership.class.getName());

    /** A founder that is still alone would confirm what only its own disk has. */
    static final int LEAST_MEMBERS = 2;

    private record Tenure(long term, ReplicatedLog log) {}

    private final Seat seat;
    private final Node node;
    private final Replica replica;
    private final Standby standby;
    private final Supplier<List<MemberInfo>> members;
    private @Nullable Tenure tenure;

    Leadership(Seat seat, Node node, Replica replica, Standby standby, Supplier<List<MemberInfo>> members) {
        this.seat = seat;
        this.node = node;
        this.replica = replica;
        this.standby = standby;
        this.members = members;
    }

    /** Starts or stops the engine, if the member's role has changed. */
    void update() throws IOException {
        if (tenure != null && !isCurrent(tenure)) {
            end();
        }
        OptionalLong term = node.leadingTerm();
        if (tenure == null && term.isPresent() && node.members().size() >= LEAST_MEMBERS) {
            begin(term.getAsLong());
        }
    }

    /** Stops the engine, and spares the others an election timeout. */
    @Override
    public void close() {
        end();
        Optional<MemberInfo> heir = members.get().stream()
                .filter(member -> member.role() == MemberInfo.Role.FOLLOWER)
                .max(Comparator.comparingLong(MemberInfo::position));
        try {
            if (heir.isPresent() && node.leadingTerm().isPresent()) {
                node.handOverTo(heir.get().name());
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The others will elect a leader", e);
        }
    }

    private boolean isCurrent(Tenure held) {
        return !held.log().hasFailed() && node.leadingTerm().equals(OptionalLong.of(held.term()));
    }

    private void begin(long term) throws IOException {
        ReplicatedLog log = new ReplicatedLog(seat, replica, new EntryWriter(term, node::commit), members);
        Tenure begun = new Tenure(term, log);
        tenure = begun;
        try {
            standby.start(log, replica.stored().managerName());
            LOG.log(
                    Level.INFO,
                    "Member " + seat.name() + " serves queue manager "
                            + replica.stored().managerName() + ".");
        } catch (MessageQueueException e) {
            // Another leader's entries change the store under an engine that is being rebuilt, which is no damage.
            if (isCurrent(begun)) {
                throw e;
            }
        }
    }

    private void end() {
        standby.stop();
        if (tenure != null) {
            tenure.log().close();
        }
        tenure = null;
    }
}
