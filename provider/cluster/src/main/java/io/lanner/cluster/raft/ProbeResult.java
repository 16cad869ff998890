package io.lanner.cluster.raft;

import static java.util.Objects.requireNonNull;

import io.lanner.config.MemberAddress;
import io.lanner.spi.admin.MemberInfo;
import java.util.List;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.protocol.RaftGroupId;
import org.jspecify.annotations.Nullable;

/**
 * What a member has answered when asked about itself.
 *
 * @param info null if it belongs to no cluster yet, or has not answered
 * @param problem why it has not answered; empty if it has
 */
public record ProbeResult(MemberAddress member, @Nullable GroupInfoReply info, String problem) {
    public boolean hasAnswered() {
        return problem.isEmpty();
    }

    public boolean isInCluster() {
        return info != null;
    }

    public boolean isLeader() {
        return view().role() == MemberInfo.Role.LEADER;
    }

    long leadingTerm() {
        return requireNonNull(info).getRoleInfoProto().getLeaderInfo().getTerm();
    }

    public RaftGroupId group() {
        return requireNonNull(info).getRaftGroupId();
    }

    /** Returns the members that it knows of. */
    public List<MemberAddress> members() {
        return info == null ? List.of() : RaftNames.addresses(info.getGroup().getPeers());
    }

    public MemberInfo view() {
        if (info != null) {
            return RaftRoles.own(member, info);
        }
        return RaftRoles.bare(member, hasAnswered() ? MemberInfo.Role.JOINING : MemberInfo.Role.UNREACHABLE);
    }
}
