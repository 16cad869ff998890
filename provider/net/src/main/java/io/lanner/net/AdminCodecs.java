package io.lanner.net;

import static io.lanner.net.Codec.GUID;
import static io.lanner.net.Codec.STRING;

import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.ManagerInfo;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.api.UserInfo;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.PasswordHash;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The types that administration uses. */
final class AdminCodecs {
    static final Codec<List<String>> STRINGS = STRING.list();
    static final Codec<Declaration> DECLARATION =
            Codec.choice(List.of(Declaration.CREATE, Declaration.UPDATE, Declaration.ENSURE, Declaration.PROVISIONAL));
    static final Codec<QueueProperties> PROPERTIES = STRINGS.as(AdminCodecs::toTexts, AdminCodecs::toProperties);
    static final Codec<QueueInfo> QUEUE = new Codec<>(AdminCodecs::writeQueue, AdminCodecs::readQueue);
    static final Codec<ManagerInfo> MANAGER = new Codec<>(AdminCodecs::writeManager, AdminCodecs::readManager);
    static final Codec<OutgoingInfo> OUTGOING = new Codec<>(AdminCodecs::writeOutgoing, AdminCodecs::readOutgoing);
    static final Codec<InDoubt> IN_DOUBT = new Codec<>(AdminCodecs::writeInDoubt, AdminCodecs::readInDoubt);
    static final Codec<PasswordHash> PASSWORD_HASH = STRING.as(PasswordHash::encode, PasswordHash::decode);
    static final Codec<List<Grant>> GRANTS = new Codec<>(AdminCodecs::writeGrant, AdminCodecs::readGrant).list();
    static final Codec<UserInfo> USER = new Codec<>(AdminCodecs::writeUser, AdminCodecs::readUser);

    private static final Codec<Instant> TIME = Codec.LONG.as(Instant::toEpochMilli, Instant::ofEpochMilli);
    private static final Codec<Right> RIGHT =
            Codec.choice(List.of(Right.SEND, Right.RECEIVE, Right.PEEK, Right.ADMINISTER));
    private static final Codec<OutgoingInfo.State> OUTGOING_STATE =
            Codec.choice(List.of(OutgoingInfo.State.CONNECTED, OutgoingInfo.State.WAITING, OutgoingInfo.State.PAUSED));
    private static final Codec<InDoubt.State> BRANCH_STATE = Codec.choice(List.of(
            InDoubt.State.PREPARED, InDoubt.State.HEURISTICALLY_COMMITTED, InDoubt.State.HEURISTICALLY_ROLLED_BACK));

    private AdminCodecs() {}

    private static List<String> toTexts(QueueProperties properties) {
        List<String> texts = new ArrayList<>();
        properties.asMap().forEach((name, value) -> Collections.addAll(texts, name, value));
        return texts;
    }

    private static QueueProperties toProperties(List<String> texts) {
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < texts.size(); i += 2) {
            values.put(texts.get(i), texts.get(i + 1));
        }
        return QueueProperties.NONE.with(values);
    }

    private static void writeQueue(ByteBuf out, QueueInfo queue) {
        STRING.write(out, queue.name());
        STRING.write(out, queue.formatName());
        PROPERTIES.write(out, queue.properties());
        TIME.write(out, queue.created());
        TIME.write(out, queue.modified());
        out.writeLong(queue.messages()).writeLong(queue.bytes());
        out.writeLong(queue.journalMessages()).writeLong(queue.journalBytes());
        STRINGS.write(out, queue.subqueues());
        out.writeInt(queue.readers()).writeBoolean(queue.outage());
        writeDepartures(out, queue.departures());
    }

    private static QueueInfo readQueue(ByteBuf in) {
        return new QueueInfo(
                STRING.read(in),
                STRING.read(in),
                PROPERTIES.read(in),
                TIME.read(in),
                TIME.read(in),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                STRINGS.read(in),
                in.readInt(),
                in.readBoolean(),
                readDepartures(in));
    }

    static void writeDepartures(ByteBuf out, QueueInfo.Departures departures) {
        out.writeLong(departures.received()).writeLong(departures.expired());
        out.writeLong(departures.purged()).writeLong(departures.deadLettered());
    }

    static QueueInfo.Departures readDepartures(ByteBuf in) {
        return new QueueInfo.Departures(in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private static void writeManager(ByteBuf out, ManagerInfo manager) {
        STRING.write(out, manager.name());
        GUID.write(out, manager.id());
        out.writeLong(manager.quotaKb()).writeLong(manager.bytes());
        STRINGS.write(out, manager.warnings());
    }

    private static ManagerInfo readManager(ByteBuf in) {
        return new ManagerInfo(STRING.read(in), GUID.read(in), in.readLong(), in.readLong(), STRINGS.read(in));
    }

    private static void writeOutgoing(ByteBuf out, OutgoingInfo queue) {
        STRING.write(out, queue.name());
        STRING.write(out, queue.peer());
        OUTGOING_STATE.write(out, queue.state());
        STRING.write(out, queue.problem());
        out.writeInt(queue.basePriority());
        out.writeLong(queue.messages()).writeLong(queue.inTransit()).writeLong(queue.bytes());
        writeDepartures(out, queue.departures());
    }

    private static OutgoingInfo readOutgoing(ByteBuf in) {
        return new OutgoingInfo(
                STRING.read(in),
                STRING.read(in),
                OUTGOING_STATE.read(in),
                STRING.read(in),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                readDepartures(in));
    }

    private static void writeInDoubt(ByteBuf out, InDoubt branch) {
        STRING.write(out, branch.xid());
        BRANCH_STATE.write(out, branch.state());
        out.writeInt(branch.sent()).writeInt(branch.received());
        TIME.write(out, branch.since());
    }

    private static InDoubt readInDoubt(ByteBuf in) {
        return new InDoubt(STRING.read(in), BRANCH_STATE.read(in), in.readInt(), in.readInt(), TIME.read(in));
    }

    private static void writeGrant(ByteBuf out, Grant grant) {
        RIGHT.write(out, grant.right());
        STRING.write(out, grant.pattern());
    }

    private static Grant readGrant(ByteBuf in) {
        return new Grant(RIGHT.read(in), STRING.read(in));
    }

    private static void writeUser(ByteBuf out, UserInfo user) {
        STRING.write(out, user.name());
        GRANTS.write(out, user.grants());
    }

    private static UserInfo readUser(ByteBuf in) {
        return new UserInfo(STRING.read(in), GRANTS.read(in));
    }
}
