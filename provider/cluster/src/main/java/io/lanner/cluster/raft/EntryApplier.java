package io.lanner.cluster.raft;

import io.lanner.cluster.replica.EntryReader;
import io.lanner.cluster.replica.Replica;
import io.lanner.config.MemberAddress;
import io.lanner.log.Change;
import java.io.IOException;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.util.ProtoUtils;

/** Applies committed entries to a replica, in order. One thread at a time calls it. */
final class EntryApplier {
    private final Replica replica;
    private final EntryReader reader = new EntryReader();
    private List<MemberAddress> members;

    EntryApplier(Replica replica) {
        this.replica = replica;
        this.members = replica.stored().members();
    }

    void apply(LogEntryProto entry) throws IOException {
        Change batch = entry.hasStateMachineLogEntry()
                ? reader.read(entry.getStateMachineLogEntry().getLogData())
                : new Change();
        // A change of members takes two entries, and the first names both the old and the new.
        if (entry.hasConfigurationEntry() && entry.getConfigurationEntry().getOldPeersCount() == 0) {
            members = RaftNames.addresses(
                    ProtoUtils.toRaftPeers(entry.getConfigurationEntry().getPeersList()));
        }
        // A restart goes on from the applied position, which must therefore never lie within a batch.
        if (reader.isBetweenBatches()) {
            replica.apply(batch, TermIndex.valueOf(entry), members);
        }
    }
}
