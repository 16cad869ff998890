package io.lanner.net;

import static io.lanner.net.AdminCodecs.DECLARATION;
import static io.lanner.net.AdminCodecs.GRANTS;
import static io.lanner.net.AdminCodecs.IN_DOUBT;
import static io.lanner.net.AdminCodecs.MANAGER;
import static io.lanner.net.AdminCodecs.OUTGOING;
import static io.lanner.net.AdminCodecs.PASSWORD_HASH;
import static io.lanner.net.AdminCodecs.PROPERTIES;
import static io.lanner.net.AdminCodecs.QUEUE;
import static io.lanner.net.AdminCodecs.STRINGS;
import static io.lanner.net.AdminCodecs.USER;
import static io.lanner.net.Codec.BOOLEAN;
import static io.lanner.net.Codec.INT;
import static io.lanner.net.Codec.LONG;
import static io.lanner.net.Codec.NOTHING;
import static io.lanner.net.Codec.STRING;
import static io.lanner.net.MessageCodecs.ADDRESS;
import static io.lanner.net.MessageCodecs.BRANCH;
import static io.lanner.net.MessageCodecs.DELIVERY;
import static io.lanner.net.MessageCodecs.ENVELOPE;
import static io.lanner.net.MessageCodecs.READER_SPEC;
import static io.lanner.net.MessageCodecs.RECEIVED;
import static io.lanner.net.MessageCodecs.SCOPE;
import static io.lanner.net.MessageCodecs.TEMPORARY;
import static io.lanner.net.MessageCodecs.WORK;
import static io.lanner.net.OperatorCodecs.LOOKUP_IDS;
import static io.lanner.net.OperatorCodecs.MATCHES;
import static io.lanner.net.OperatorCodecs.PEER;
import static io.lanner.net.OperatorCodecs.PROGRESS;
import static io.lanner.net.OperatorCodecs.TOPIC;
import static io.lanner.net.PeerCodecs.IDENTITY;
import static io.lanner.net.PeerCodecs.REJECTIONS;
import static io.lanner.net.PeerCodecs.SHIPMENT;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.Delivery;
import io.lanner.api.Grant;
import io.lanner.api.InDoubt;
import io.lanner.api.ManagerInfo;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.UserInfo;
import io.lanner.net.Operation.Of0;
import io.lanner.net.Operation.Of1;
import io.lanner.net.Operation.Of2;
import io.lanner.net.Operation.Of3;
import io.lanner.net.Operation.Of4;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MessageAdmin.Matches;
import io.lanner.spi.admin.MessageAdmin.Progress;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.admin.TopicInfo;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import io.lanner.spi.session.BranchId;
import io.lanner.spi.session.Claim;
import io.lanner.spi.session.Failure;
import io.lanner.spi.session.ManagerSession;
import io.lanner.spi.session.ReaderSpec;
import io.lanner.spi.session.RemoteClient.PipelinedSession;
import io.lanner.spi.session.Scope;
import io.lanner.spi.transfer.Identity;
import io.lanner.spi.transfer.TransferBatch;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Every operation of version 2: its code, its arguments, its answer, and the method that serves it. */
final class Operations {
    private static final Operation<?>[] BY_CODE = new Operation<?>[1 << Byte.SIZE];

    static final Of0<Void> CLOSE = add(new Of0<>(1, NOTHING, Operations::close));
    static final Of2<String, Boolean, Void> IDENTIFY =
            add(new Of2<>(2, STRING, BOOLEAN, NOTHING, ManagerSession::identify));
    static final Of1<Address, Void> CREATE_TEMPORARY =
            add(new Of1<>(3, TEMPORARY, NOTHING, ManagerSession::createTemporary));
    static final Of1<Address, Void> DELETE_TEMPORARY =
            add(new Of1<>(4, TEMPORARY, NOTHING, ManagerSession::deleteTemporary));
    static final Of1<String, Void> UNSUBSCRIBE = add(new Of1<>(5, STRING, NOTHING, ManagerSession::unsubscribe));
    static final Of1<String, Void> REPORT_PROBLEM = add(new Of1<>(6, STRING, NOTHING, ManagerSession::reportProblem));

    static final Of2<Scope, Failure, Void> REPORT_FAILURE =
            add(new Of2<>(7, SCOPE, STRING.as(Failure::text, Failure::new), NOTHING, ManagerSession::reportFailure));

    static final Of1<Address, Void> CHECK_SEND = add(new Of1<>(10, ADDRESS, NOTHING, ManagerSession::checkSend));
    static final Of4<Scope, Address, Envelope, Delivery, Void> SEND =
            add(new Of4<>(11, SCOPE, ADDRESS, ENVELOPE, DELIVERY, NOTHING, ManagerSession::send));
    static final Of4<Long, Address, Envelope, Delivery, Void> SEND_ONCE =
            add(new Of4<>(12, LONG, ADDRESS, ENVELOPE, DELIVERY, NOTHING, PipelinedSession::send));
    static final Of4<Scope, Long, Long, Long, Void> MOVE =
            add(new Of4<>(13, SCOPE, LONG, LONG, LONG, NOTHING, ManagerSession::move));
    static final Of1<Scope.Local, Void> COMMIT = add(new Of1<>(14, WORK, NOTHING, ManagerSession::commit));
    static final Of2<Long, Scope, Void> COMMIT_ONCE = add(new Of2<>(15, LONG, SCOPE, NOTHING, Operations::commitOnce));
    static final Of1<Scope.Local, Void> ACKNOWLEDGE = add(new Of1<>(16, WORK, NOTHING, ManagerSession::acknowledge));
    static final Of1<Scope.Local, Void> ROLLBACK = add(new Of1<>(17, WORK, NOTHING, ManagerSession::rollback));

    static final Of2<Address, Boolean, Long> CREDIT =
            add(new Of2<>(18, ADDRESS, BOOLEAN, LONG, PipelinedSession::credit));
    static final Of3<Scope.Local, Address, Envelope, Void> SEND_OR_DOOM =
            add(new Of3<>(19, WORK, ADDRESS, ENVELOPE, NOTHING, PipelinedSession::sendPipelined));

    static final Of1<ReaderSpec, Long> OPEN_READER = add(new Of1<>(20, READER_SPEC, LONG, ManagerSession::openReader));
    static final Of2<Long, Long, Long> COPY_READER = add(new Of2<>(21, LONG, LONG, LONG, ManagerSession::copyReader));
    static final Of1<Long, Void> CLOSE_READER = add(new Of1<>(22, LONG, NOTHING, ManagerSession::closeReader));
    static final Of2<Long, Claim, Boolean> CLAIM =
            add(new Of2<>(23, LONG, MessageCodecs.CLAIM, BOOLEAN, ManagerSession::claim));
    static final Of1<Long, Void> STOP_WAITING = add(new Of1<>(24, LONG, NOTHING, ManagerSession::stopWaiting));
    static final Of1<Long, Void> RELEASE = add(new Of1<>(25, LONG, NOTHING, ManagerSession::release));
    static final Of1<Long, Optional<Received>> INSPECT = add(new Of1<>(26, LONG, RECEIVED, ManagerSession::inspect));
    static final Of2<Long, Scope, Optional<Received>> DELIVER =
            add(new Of2<>(27, LONG, SCOPE, RECEIVED, ManagerSession::deliver));
    static final Of3<Address, String, Long, Optional<Received>> BROWSE =
            add(new Of3<>(28, ADDRESS, STRING, LONG, RECEIVED, ManagerSession::browse));
    static final Of1<Long, Void> PURGE = add(new Of1<>(29, LONG, NOTHING, ManagerSession::purge));
    static final Of3<Long, Long, Integer, Optional<List<Received>>> CLAIM_AHEAD =
            add(new Of3<>(30, LONG, LONG, INT, MessageCodecs.SUPPLY, PipelinedSession::prefetch));
    static final Of3<Long, Scope, Integer, Void> DELIVER_AHEAD =
            add(new Of3<>(31, LONG, SCOPE, INT, NOTHING, PipelinedSession::deliverPrefetched));

    static final Of3<Address, QueueProperties, Declaration, Void> DECLARE = add(new Of3<>(
            40,
            ADDRESS,
            PROPERTIES,
            DECLARATION,
            NOTHING,
            (port, destination, properties, how) -> port.admin().declare(destination, properties, how)));
    static final Of1<Address, QueueInfo> DESCRIBE =
            add(new Of1<>(41, ADDRESS, QUEUE, (port, queue) -> port.admin().describe(queue)));
    static final Of1<Address, Void> DELETE_QUEUE =
            add(new Of1<>(42, ADDRESS, NOTHING, (port, queue) -> port.admin().deleteQueue(queue)));
    static final Of0<List<QueueInfo>> LIST_QUEUES =
            add(new Of0<>(43, QUEUE.list(), port -> port.admin().listQueues()));
    static final Of0<List<QueueInfo>> LIST_PUBLIC =
            add(new Of0<>(44, QUEUE.list(), port -> port.admin().listPublic()));
    static final Of0<List<OutgoingInfo>> LIST_OUTGOING =
            add(new Of0<>(45, OUTGOING.list(), port -> port.admin().listOutgoing()));
    static final Of2<Address, Boolean, Void> PAUSE_OUTGOING = add(new Of2<>(
            46, ADDRESS, BOOLEAN, NOTHING, (port, queue, paused) -> port.admin().pauseOutgoing(queue, paused)));
    static final Of0<ManagerInfo> DESCRIBE_MANAGER =
            add(new Of0<>(47, MANAGER, port -> port.admin().describeManager()));
    static final Of1<Long, Void> SET_QUOTA =
            add(new Of1<>(48, LONG, NOTHING, (port, kb) -> port.admin().setQuota(kb)));

    static final Of2<BranchId, Integer, Void> XA_START = add(new Of2<>(
            60, BRANCH, INT, NOTHING, (port, id, seconds) -> port.branches().start(id, seconds)));
    static final Of1<BranchId, Void> XA_JOIN =
            add(new Of1<>(61, BRANCH, NOTHING, (port, id) -> port.branches().join(id)));
    static final Of2<BranchId, Boolean, Void> XA_END = add(new Of2<>(
            62, BRANCH, BOOLEAN, NOTHING, (port, id, failed) -> port.branches().end(id, failed)));
    static final Of2<BranchId, Boolean, Void> XA_CHECK = add(new Of2<>(
            63, BRANCH, BOOLEAN, NOTHING, (port, id, failed) -> port.branches().check(id, failed)));
    static final Of1<BranchId, Boolean> XA_PREPARE =
            add(new Of1<>(64, BRANCH, BOOLEAN, (port, id) -> port.branches().prepare(id)));
    static final Of2<BranchId, Boolean, Void> XA_COMMIT = add(new Of2<>(
            65,
            BRANCH,
            BOOLEAN,
            NOTHING,
            (port, id, onePhase) -> port.branches().commit(id, onePhase)));
    static final Of1<BranchId, Void> XA_ROLLBACK =
            add(new Of1<>(66, BRANCH, NOTHING, (port, id) -> port.branches().rollback(id)));
    static final Of0<List<BranchId>> XA_PREPARED =
            add(new Of0<>(67, BRANCH.list(), port -> port.branches().prepared()));
    static final Of0<List<InDoubt>> XA_IN_DOUBT =
            add(new Of0<>(68, IN_DOUBT.list(), port -> port.branches().inDoubt()));
    static final Of2<BranchId, Boolean, Void> XA_DECIDE = add(new Of2<>(
            69, BRANCH, BOOLEAN, NOTHING, (port, id, commit) -> port.branches().decide(id, commit)));
    static final Of1<BranchId, Void> XA_FORGET =
            add(new Of1<>(70, BRANCH, NOTHING, (port, id) -> port.branches().forget(id)));

    static final Of3<String, PasswordHash, List<Grant>, Void> ADD_USER = add(new Of3<>(
            80,
            STRING,
            PASSWORD_HASH,
            GRANTS,
            NOTHING,
            (port, name, hash, grants) -> port.admin().users().add(name, hash, grants)));
    static final Of2<String, PasswordHash, Void> SET_PASSWORD = add(new Of2<>(
            81,
            STRING,
            PASSWORD_HASH,
            NOTHING,
            (port, name, hash) -> port.admin().users().setPassword(name, hash)));
    static final Of2<String, List<Grant>, Void> SET_GRANTS = add(new Of2<>(
            82,
            STRING,
            GRANTS,
            NOTHING,
            (port, name, grants) -> port.admin().users().setGrants(name, grants)));
    static final Of1<String, Void> REMOVE_USER = add(
            new Of1<>(83, STRING, NOTHING, (port, name) -> port.admin().users().remove(name)));
    static final Of0<List<UserInfo>> LIST_USERS =
            add(new Of0<>(84, USER.list(), port -> port.admin().users().list()));

    static final Of1<Identity, Identity> GREET =
            add(new Of1<>(90, IDENTITY, IDENTITY, (port, caller) -> port.peer().greet(caller)));
    static final Of1<TransferBatch, List<TransferBatch.Rejection>> TRANSFER = add(
            new Of1<>(91, SHIPMENT, REJECTIONS, (port, shipment) -> port.peer().transfer(shipment)));
    static final Of2<List<QueueInfo>, List<String>, Void> PUBLISH = add(new Of2<>(
            92,
            QUEUE.list(),
            STRINGS,
            NOTHING,
            (port, queues, deleted) -> port.peer().publish(queues, deleted)));

    static final Of0<List<QueueStatus>> STATUSES = add(
            new Of0<>(100, OperatorCodecs.STATUS.list(), port -> port.admin().statuses()));
    static final Of1<String, QueueStatus> STATUS = add(new Of1<>(
            101, STRING, OperatorCodecs.STATUS, (port, queue) -> port.admin().status(queue)));
    static final Of4<String, String, Long, Integer, Matches> FIND = add(new Of4<>(
            102,
            STRING,
            STRING,
            LONG,
            INT,
            MATCHES,
            (port, queue, selector, after, most) -> port.admin().messages().find(queue, selector, after, most)));
    static final Of2<String, Long, Optional<Received>> READ = add(new Of2<>(
            103,
            STRING,
            LONG,
            RECEIVED,
            (port, queue, id) -> port.admin().messages().read(queue, id)));
    static final Of3<String, List<Long>, String, Progress> MOVE_MESSAGES = add(new Of3<>(
            104,
            STRING,
            LOOKUP_IDS,
            STRING,
            PROGRESS,
            (port, queue, ids, target) -> port.admin().messages().move(queue, ids, target)));
    static final Of2<String, List<Long>, Progress> REPLAY_MESSAGES = add(new Of2<>(
            105,
            STRING,
            LOOKUP_IDS,
            PROGRESS,
            (port, queue, ids) -> port.admin().messages().replay(queue, ids)));
    static final Of2<String, List<Long>, Progress> DELETE_MESSAGES = add(new Of2<>(
            106,
            STRING,
            LOOKUP_IDS,
            PROGRESS,
            (port, queue, ids) -> port.admin().messages().delete(queue, ids)));
    static final Of0<List<TopicInfo>> LIST_TOPICS =
            add(new Of0<>(107, TOPIC.list(), port -> port.admin().listTopics()));
    static final Of1<Address, Void> DELETE_TOPIC =
            add(new Of1<>(108, ADDRESS, NOTHING, (port, topic) -> port.admin().deleteTopic(topic)));
    static final Of1<String, Void> DELETE_SUBSCRIPTION =
            add(new Of1<>(109, STRING, NOTHING, (port, name) -> port.admin().deleteSubscription(name)));
    static final Of0<List<PeerInfo>> LIST_PEERS =
            add(new Of0<>(110, PEER.list(), port -> port.admin().listPeers()));
    static final Of0<Snapshot> SNAPSHOT =
            add(new Of0<>(111, OperatorCodecs.SNAPSHOT, port -> port.admin().snapshot()));
    static final Of0<List<MemberInfo>> LIST_MEMBERS = add(
            new Of0<>(112, OperatorCodecs.MEMBER.list(), port -> port.admin().listMembers()));

    private Operations() {}

    /** Tells whether an operation looks through queues in its caller's thread, which must then not be an event loop. */
    static boolean browses(Operation<?> operation) {
        return operation == BROWSE || operation == STATUSES || operation == FIND || operation == READ;
    }

    /** Reads an operation's code. */
    static Operation<?> read(ByteBuf in) {
        int code = in.readUnsignedByte();
        Operation<?> operation = BY_CODE[code];
        if (operation == null) {
            throw new CorruptedFrameException("There is no operation " + code);
        }
        return operation;
    }

    private static <O extends Operation<?>> O add(O operation) {
        if (BY_CODE[operation.code()] != null) {
            throw new IllegalStateException("Two operations have the code " + operation.code());
        }
        BY_CODE[operation.code()] = operation;
        return operation;
    }

    private static CompletableFuture<Void> close(ManagerSession port) {
        port.close();
        return completedFuture(null);
    }

    private static CompletableFuture<Void> commitOnce(PipelinedSession port, long ticket, Scope work) {
        if (Scope.NONE.equals(work)) {
            throw new IllegalArgumentException("A commit needs local work or a branch.");
        }
        return port.commit(ticket, work);
    }
}
