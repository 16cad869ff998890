package io.lanner.cluster.raft;

import io.lanner.config.MemberAddress;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MemberInfo.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.ratis.proto.RaftProtos.CommitInfoProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.server.raftlog.RaftLog;

/** Reads the members' roles and lag from what Ratis says of one of them. */
public final class RaftRoles {
    private RaftRoles() {}

    /** Returns a member of which nothing more is known. */
    public static MemberInfo bare(MemberAddress member, Role role) {
        return new MemberInfo(member.name(), member.endpoint().toString(), role, RaftLog.INVALID_LOG_INDEX, 0);
    }

    /** Returns how a member sees itself. */
    static MemberInfo own(MemberAddress member, GroupInfoReply info) {
        Map<String, Long> commits = commitsIn(info);
        long position = Math.max(
                info.getLogInfoProto().getLastEntry().getIndex(),
                info.getLogInfoProto().getLastSnapshot().getIndex());
        long lag = Math.max(0, Collections.max(commits.values()) - position);
        return new MemberInfo(member.name(), member.endpoint().toString(), roleOf(member, info), position, lag);
    }

    /** Returns every member as the leader sees it. One that has been silent for two election timeouts is unreachable. */
    public static List<MemberInfo> leaders(GroupInfoReply info, Duration electionTimeout) {
        Map<String, Long> commits = commitsIn(info);
        Map<String, Role> roles = new HashMap<>(Map.of(info.getServerId().toString(), Role.LEADER));
        for (ServerRpcProto follower : info.getRoleInfoProto().getLeaderInfo().getFollowerInfoList()) {
            boolean answers = follower.getLastRpcElapsedTimeMs() < 2 * electionTimeout.toMillis();
            roles.put(follower.getId().getId().toStringUtf8(), answers ? Role.FOLLOWER : Role.UNREACHABLE);
        }
        long highest = Collections.max(commits.values());
        List<MemberInfo> members = new ArrayList<>();
        for (MemberAddress member : RaftNames.addresses(info.getGroup().getPeers())) {
            long position = commits.getOrDefault(member.name(), RaftLog.INVALID_LOG_INDEX);
            Role role = roles.getOrDefault(member.name(), Role.JOINING);
            members.add(
                    new MemberInfo(member.name(), member.endpoint().toString(), role, position, highest - position));
        }
        return members;
    }

    private static Role roleOf(MemberAddress member, GroupInfoReply info) {
        RoleInfoProto role = info.getRoleInfoProto();
        if (role.getRole() == RaftPeerRole.LEADER) {
            return Role.LEADER;
        }
        if (info.getGroup().getPeer(RaftNames.id(member)) == null) {
            return Role.JOINING;
        }
        return role.getFollowerInfo().getLeaderInfo().getId().getId().isEmpty() ? Role.CANDIDATE : Role.FOLLOWER;
    }

    private static Map<String, Long> commitsIn(GroupInfoReply info) {
        return info.getCommitInfos().stream()
                .collect(Collectors.toMap(
                        commit -> commit.getServer().getId().toStringUtf8(),
                        CommitInfoProto::getCommitIndex,
                        Math::max));
    }
}
