package io.lanner.cluster.replica;

import io.lanner.api.ErrorCode;
import io.lanner.config.MemberAddress;
import io.lanner.spi.message.Decoder;
import io.lanner.spi.message.Encoder;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;

/**
 * Which cluster a member's store belongs to, and the last entry of the replicated log that it includes. It is a record
 * in that store, written with the changes that it covers, so the store is its own snapshot.
 *
 * <pre>
 * version:1 cluster:16 managerName:value members:value term:8 index:8
 * </pre>
 */
public record AppliedPosition(UUID cluster, String managerName, List<MemberAddress> members, TermIndex entry) {
    /** The version of this record and of the log's entries. */
    static final byte FORMAT_VERSION = 1;

    public static AppliedPosition bootstrapping(String managerName, MemberAddress first) {
        return new AppliedPosition(
                UUID.randomUUID(), managerName, List.of(first), TermIndex.valueOf(0, RaftLog.INVALID_LOG_INDEX));
    }

    public static AppliedPosition decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        checkVersion(in.getByte());
        return new AppliedPosition(
                in.getUuid(),
                in.getString(),
                MemberAddress.parseAll(in.getString()),
                TermIndex.valueOf(in.getLong(), in.getLong()));
    }

    static void checkVersion(byte version) {
        if (version != FORMAT_VERSION) {
            throw ErrorCode.MQ_ERROR_MESSAGE_STORAGE_FAILED.because("The cluster's data has format version " + version
                    + ", and this Lanner reads " + FORMAT_VERSION + ". Upgrade this member.");
        }
    }

    public byte[] encode() {
        return new Encoder()
                .putByte(FORMAT_VERSION)
                .putUuid(cluster)
                .putValue(managerName)
                .putValue(MemberAddress.join(members))
                .putLong(entry.getTerm())
                .putLong(entry.getIndex())
                .toBytes();
    }

    AppliedPosition movedTo(TermIndex later, List<MemberAddress> membersThen) {
        return new AppliedPosition(cluster, managerName, membersThen, later);
    }

    public RaftGroupId group() {
        return RaftGroupId.valueOf(cluster);
    }
}
