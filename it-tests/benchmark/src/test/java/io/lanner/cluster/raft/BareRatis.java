package io.lanner.cluster.raft;

import io.lanner.config.MemberAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientProtocol;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/** A member's Ratis server with nothing of Lanner's behind it. It is in this package to be set up as a member's is. */
public final class BareRatis {
    private static final RaftGroupId GROUP = RaftGroupId.valueOf(new UUID(0, 1));

    private final RaftServer.Division division;
    private final ClientId client = ClientId.randomId();
    private long calls;

    /** Starts a server that runs until this JVM ends. The member that is listed first comes to lead. */
    public BareRatis(Path directory) throws IOException {
        MemberContext context = MemberContext.of(directory);
        List<MemberAddress> members = context.settings().members();
        List<RaftPeer> peers = members.stream()
                .map(member -> RaftPeer.newBuilder(RaftNames.peer(member))
                        .setPriority(member.equals(members.get(0)) ? 1 : 0)
                        .build())
                .toList();
        RaftServer server = RaftOptions.server(context, context.files().raft())
                .setGroup(RaftGroup.valueOf(GROUP, peers))
                .setStateMachine(new BaseStateMachine())
                .build();
        server.start();
        division = server.getDivision(GROUP);
    }

    public boolean leads() {
        return division.getInfo().isLeaderReady();
    }

    /** Returns once a majority has an entry on disk. */
    public void commit(byte[] entry) throws IOException {
        RaftReplies.checked(((RaftClientProtocol) division)
                .submitClientRequest(RaftClientRequest.newBuilder()
                        .setClientId(client)
                        .setServerId(division.getId())
                        .setGroupId(GROUP)
                        .setCallId(++calls)
                        .setType(RaftClientRequest.writeRequestType())
                        .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
                        .build()));
    }
}
