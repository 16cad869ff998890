package io.lanner.cluster.raft;

import io.lanner.config.Endpoint;
import io.lanner.config.MemberAddress;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;

/** Members as Ratis names them. */
public final class RaftNames {
    private RaftNames() {}

    public static RaftPeerId id(MemberAddress member) {
        return RaftPeerId.valueOf(member.name());
    }

    public static RaftPeer peer(MemberAddress member) {
        return RaftPeer.newBuilder()
                .setId(id(member))
                .setAddress(member.endpoint().toString())
                .build();
    }

    static RaftGroup group(RaftGroupId id, List<MemberAddress> members) {
        return RaftGroup.valueOf(id, members.stream().map(RaftNames::peer).toList());
    }

    /** Returns them in the order of their names. */
    static List<MemberAddress> addresses(Collection<RaftPeer> peers) {
        return peers.stream()
                .map(peer -> new MemberAddress(peer.getId().toString(), Endpoint.parse(peer.getAddress())))
                .sorted(Comparator.comparing(MemberAddress::name))
                .toList();
    }
}
