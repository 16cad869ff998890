package io.lanner.cluster;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.config.MemberAddress;
import io.lanner.embedded.Standby;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MemberInfo.Role;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;

/** A member's part in its cluster, from the opening of its store until it stops or must replace that. */
final class Participation implements AutoCloseable {
    /** Why it has ended. */
    enum End {
        CLOSED,
        TOO_FAR_BEHIND,
        REMOVED
    }

    private static final Logger LOG = System.getLogger(Participation.class.getName());

    private final Seat seat;
    private final Signal signal;
    private final Roster roster;
    private final Replica replica;
    private final RaftFiles log;
    private final Lender lender;
    private final ReplicaMachine machine;
    private final Node node;
    private final Stall withoutLeader;
    private final Stall withoutProgress;

    Participation(Seat seat, Signal signal, Roster roster) throws IOException {
        this.seat = seat;
        this.signal = signal;
        this.roster = roster;
        this.withoutLeader = new Stall(seat.settings().electionTimeout().multipliedBy(4));
        this.withoutProgress = new Stall(seat.settings().electionTimeout().multipliedBy(15));
        this.replica = Replica.open(seat.files().store());
        try {
            checkSettings(replica.stored());
            this.log = seat.files().openLog(replica.stored());
            this.lender = new Lender(replica, seat.files().store());
            this.machine = new ReplicaMachine(replica, lender, signal);
            this.node = Node.start(seat, replica.stored(), machine);
        } catch (IOException | RuntimeException e) {
            replica.close();
            throw e;
        }
    }

    End run(Standby standby, Joiner joiner) throws IOException {
        try (Leadership leadership = new Leadership(seat, node, replica, standby, roster::members)) {
            for (; !signal.isClosing(); signal.await()) {
                if (isRemoved()) {
                    return End.REMOVED;
                }
                checkRunning();
                look();
                leadership.update();
                if (isTooFarBehind()) {
                    return End.TOO_FAR_BEHIND;
                }
                if (seat.files().isJoining()) {
                    join(joiner);
                }
                if (withoutLeader.lasts(Optional.of(roster.own().role()).filter(Role.CANDIDATE::equals))) {
                    node.reconnect();
                }
                trimLog();
            }
            return End.CLOSED;
        }
    }

    RaftGroupId group() {
        return replica.stored().group();
    }

    /** Returns the last entry that it may have confirmed, once it is closed. */
    TermIndex lastEntry() throws IOException {
        TermIndex stored = replica.stored().entry();
        return log.lastEntry().filter(logged -> logged.compareTo(stored) > 0).orElse(stored);
    }

    @Override
    public void close() throws IOException {
        try (replica) {
            node.close();
        }
    }

    private void checkSettings(Bookmark bookmark) {
        for (MemberAddress known : bookmark.members()) {
            if (known.name().equals(seat.name()) && !known.equals(seat.address())) {
                throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                        "The cluster knows this member as " + known + ", not " + seat.address()
                                + ". To move it, run 'lanner.jar cluster remove', and start it empty.");
            }
        }
        if (!bookmark.managerName().equalsIgnoreCase(seat.settings().managerName())) {
            LOG.log(
                    Level.WARNING,
                    "The queue manager keeps the name that the cluster began with, " + bookmark.managerName()
                            + ". Set name=" + bookmark.managerName() + " on every member.");
        }
    }

    private void look() {
        try {
            roster.update(node.view(), node.leader());
        } catch (IOException | IllegalStateException e) {
            LOG.log(Level.DEBUG, "Ratis is stopping, which the next look will find", e);
        }
    }

    private boolean isListed() {
        return node.members().contains(seat.address());
    }

    private boolean isRemoved() {
        return !seat.files().isJoining() && (machine.isEnded() || (!isListed() && !node.takesPart()));
    }

    private void checkRunning() {
        Throwable failure = machine.failure();
        if (failure == null && !node.isRunning()) {
            // Ratis stops first, and says afterwards if that is because the member was removed.
            signal.pause(seat.settings().electionTimeout());
            failure = isRemoved() ? null : new IOException("Ratis has stopped, and has logged why");
        }
        if (failure != null) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED,
                    "Member " + seat.name() + " has stopped after a failure: " + Replies.describe(failure)
                            + ". Fix the cause, then start it again.",
                    failure);
        }
    }

    /** Ratis does not say so if the leader's log begins exactly where this member's store ends. */
    private boolean isTooFarBehind() {
        MemberInfo own = roster.own();
        boolean lags = own.role() == Role.FOLLOWER && own.lag() > 0;
        return machine.isTooFarBehind() || withoutProgress.lasts(lags ? Optional.of(own.position()) : Optional.empty());
    }

    private void join(Joiner joiner) throws IOException {
        if (!isListed()) {
            joiner.enrol(group());
            return;
        }
        replica.flush();
        if (replica.stored().members().contains(seat.address())) {
            seat.files().joined();
        }
    }

    private void trimLog() {
        try {
            long unneeded = Math.min(replica.stored().entry().getIndex(), lender.lastUnneeded(roster.members()));
            node.purge(Math.min(unneeded, log.lastBeyond(seat.settings().logBytes())));
        } catch (IOException | IllegalStateException e) {
            LOG.log(Level.DEBUG, "Ratis is stopping, or has just renamed a file", e);
        }
    }
}
