package io.lanner.net;

import static io.lanner.net.Codec.STRING;

import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.admin.TopicInfo;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The types that an operator's calls use. */
final class OperatorCodecs {
    static final Codec<List<Long>> LOOKUP_IDS = Codec.LONG.list(MessageAdmin.MAX_MESSAGES);
    static final Codec<QueueStatus> STATUS = new Codec<>(OperatorCodecs::writeStatus, OperatorCodecs::readStatus);
    static final Codec<MessageAdmin.Matches> MATCHES =
            new Codec<>(OperatorCodecs::writeMatches, OperatorCodecs::readMatches);
    static final Codec<MessageAdmin.Progress> PROGRESS = new Codec<>(
            (out, progress) -> OperatorCodecs.SKIPPED.write(
                    out.writeInt(progress.passed()).writeInt(progress.handled()), progress.skipped()),
            in -> new MessageAdmin.Progress(in.readInt(), in.readInt(), OperatorCodecs.SKIPPED.read(in)));
    static final Codec<TopicInfo> TOPIC = new Codec<>(OperatorCodecs::writeTopic, OperatorCodecs::readTopic);
    static final Codec<PeerInfo> PEER = new Codec<>(OperatorCodecs::writePeer, OperatorCodecs::readPeer);
    static final Codec<MemberInfo> MEMBER = new Codec<>(OperatorCodecs::writeMember, OperatorCodecs::readMember);
    static final Codec<Snapshot> SNAPSHOT = new Codec<>(OperatorCodecs::writeSnapshot, OperatorCodecs::readSnapshot);

    private static final Codec<MemberInfo.Role> ROLE = Codec.choice(List.of(
            MemberInfo.Role.LEADER,
            MemberInfo.Role.FOLLOWER,
            MemberInfo.Role.CANDIDATE,
            MemberInfo.Role.JOINING,
            MemberInfo.Role.UNREACHABLE));
    private static final Codec<QueueStatus.Kind> KIND = Codec.choice(List.of(
            QueueStatus.Kind.QUEUE,
            QueueStatus.Kind.SUBQUEUE,
            QueueStatus.Kind.JOURNAL,
            QueueStatus.Kind.DEAD_LETTERS,
            QueueStatus.Kind.SUBSCRIPTION,
            QueueStatus.Kind.TEMPORARY,
            QueueStatus.Kind.OUTGOING));
    private static final Codec<QueueStatus.State> STATE = Codec.choice(List.of(
            QueueStatus.State.OK,
            QueueStatus.State.PAUSED,
            QueueStatus.State.FAILING,
            QueueStatus.State.UNREACHABLE,
            QueueStatus.State.NO_CONSUMER,
            QueueStatus.State.BLOCKED,
            QueueStatus.State.FULL,
            QueueStatus.State.IN_DOUBT,
            QueueStatus.State.UNMATCHED));
    private static final Codec<List<MessageAdmin.Skipped>> SKIPPED = new Codec<MessageAdmin.Skipped>(
                    (out, skipped) -> Codec.STRING.write(out.writeLong(skipped.lookupId()), skipped.reason()),
                    in -> new MessageAdmin.Skipped(in.readLong(), Codec.STRING.read(in)))
            .list();
    private static final Codec<List<MessageAdmin.Match>> FOUND =
            new Codec<>(OperatorCodecs::writeMatch, OperatorCodecs::readMatch).list();
    private static final Codec<List<TopicInfo.Subscription>> SUBSCRIPTIONS =
            new Codec<>(OperatorCodecs::writeSubscription, OperatorCodecs::readSubscription).list();
    private static final Codec<Map<String, Long>> BEGINNINGS = Codec.LONG.byName();
    private static final Codec<Map<String, byte[]>> CONTENTS = Codec.BYTES.byName();

    private OperatorCodecs() {}

    private static void writeStatus(ByteBuf out, QueueStatus queue) {
        STRING.write(out, queue.name());
        KIND.write(out, queue.kind());
        STATE.write(out, queue.state());
        QueueStatus.Counts counts = queue.counts();
        out.writeLong(counts.messages()).writeLong(counts.waiting()).writeLong(counts.delayed());
        out.writeLong(counts.retrying()).writeLong(counts.deadLetters());
        out.writeLong(queue.bytes()).writeLong(queue.quotaKb()).writeInt(queue.consumers());
        out.writeLong(queue.oldestMs()).writeLong(queue.arrived());
        AdminCodecs.writeDepartures(out, queue.departures());
    }

    private static QueueStatus readStatus(ByteBuf in) {
        return new QueueStatus(
                STRING.read(in),
                KIND.read(in),
                STATE.read(in),
                new QueueStatus.Counts(in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong()),
                in.readLong(),
                in.readLong(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                AdminCodecs.readDepartures(in));
    }

    private static void writeMatches(ByteBuf out, MessageAdmin.Matches matches) {
        FOUND.write(out, matches.found());
        out.writeLong(matches.resumeAfter());
    }

    private static MessageAdmin.Matches readMatches(ByteBuf in) {
        return new MessageAdmin.Matches(FOUND.read(in), in.readLong());
    }

    private static void writeMatch(ByteBuf out, MessageAdmin.Match match) {
        out.writeLong(match.lookupId());
        MessageCodecs.DEAD_LETTER.write(out, Optional.ofNullable(match.deadLetter()));
    }

    private static MessageAdmin.Match readMatch(ByteBuf in) {
        return new MessageAdmin.Match(
                in.readLong(), MessageCodecs.DEAD_LETTER.read(in).orElse(null));
    }

    private static void writeTopic(ByteBuf out, TopicInfo topic) {
        STRING.write(out, topic.name());
        AdminCodecs.PROPERTIES.write(out, topic.properties());
        SUBSCRIPTIONS.write(out, topic.subscriptions());
    }

    private static TopicInfo readTopic(ByteBuf in) {
        return new TopicInfo(STRING.read(in), AdminCodecs.PROPERTIES.read(in), SUBSCRIPTIONS.read(in));
    }

    private static void writeSubscription(ByteBuf out, TopicInfo.Subscription subscription) {
        STRING.write(out, subscription.name());
        out.writeBoolean(subscription.durable());
        STRING.write(out, subscription.selector());
        out.writeLong(subscription.messages()).writeInt(subscription.consumers());
    }

    private static TopicInfo.Subscription readSubscription(ByteBuf in) {
        return new TopicInfo.Subscription(
                STRING.read(in), in.readBoolean(), STRING.read(in), in.readLong(), in.readInt());
    }

    private static void writePeer(ByteBuf out, PeerInfo peer) {
        STRING.write(out, peer.name());
        AdminCodecs.STRINGS.write(out, peer.hosts());
        STRING.write(out, peer.problem());
    }

    private static PeerInfo readPeer(ByteBuf in) {
        return new PeerInfo(STRING.read(in), AdminCodecs.STRINGS.read(in), STRING.read(in));
    }

    private static void writeMember(ByteBuf out, MemberInfo member) {
        STRING.write(out, member.name());
        STRING.write(out, member.address());
        ROLE.write(out, member.role());
        out.writeLong(member.position()).writeLong(member.lag());
    }

    private static MemberInfo readMember(ByteBuf in) {
        return new MemberInfo(STRING.read(in), STRING.read(in), ROLE.read(in), in.readLong(), in.readLong());
    }

    private static void writeSnapshot(ByteBuf out, Snapshot snapshot) {
        BEGINNINGS.write(out, snapshot.beginnings());
        CONTENTS.write(out, snapshot.contents());
    }

    private static Snapshot readSnapshot(ByteBuf in) {
        return new Snapshot(BEGINNINGS.read(in), CONTENTS.read(in));
    }
}
