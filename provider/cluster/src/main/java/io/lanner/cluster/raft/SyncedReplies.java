package io.lanner.cluster.raft;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcFactory;
import org.apache.ratis.grpc.server.GrpcServices;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;

/** Stands between gRPC and Ratis, and holds back a vote or a confirmation until a power failure could not undo it. */
final class SyncedReplies implements InvocationHandler {
    private static final String MACHINE = SyncedReplies.class.getName();

    private final RaftServer server;
    private final ReplicaStateMachine machine;

    /** Completes when Ratis has done with all the entries that it has been given. */
    private CompletableFuture<?> appended = completedFuture(null);

    private SyncedReplies(RaftServer server, ReplicaStateMachine machine) {
        this.server = server;
        this.machine = machine;
    }

    static void install(RaftProperties properties, Parameters parameters, ReplicaStateMachine machine) {
        RaftConfigKeys.Rpc.setType(properties, new Transport());
        parameters.put(MACHINE, machine, ReplicaStateMachine.class);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
            return switch (method.getName()) {
                case "requestVote" -> vote((RequestVoteRequestProto) arguments[0]);
                case "appendEntriesAsync" -> append((AppendEntriesRequestProto) arguments[0]);
                default -> method.invoke(server, arguments);
            };
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private RequestVoteReplyProto vote(RequestVoteRequestProto request) throws IOException {
        RequestVoteReplyProto reply = server.requestVote(request);
        if (!request.getPreVote() && reply.getServerReply().getSuccess()) {
            machine.syncVote();
        }
        return reply;
    }

    private CompletableFuture<AppendEntriesReplyProto> append(AppendEntriesRequestProto request) throws IOException {
        return request.getEntriesCount() == 0 ? server.appendEntriesAsync(request) : appendInTurn(request);
    }

    /**
     * Ratis confirms at once the entries that it has in memory, though their first coming, on another stream, may still
     * wait for the disk. So each confirmation waits for all before it.
     */
    private synchronized CompletableFuture<AppendEntriesReplyProto> appendInTurn(AppendEntriesRequestProto request)
            throws IOException {
        CompletableFuture<AppendEntriesReplyProto> reply = server.appendEntriesAsync(request);
        CompletableFuture<?> turn = CompletableFuture.allOf(appended, reply).exceptionally(failure -> null);
        appended = turn;
        return turn.thenCompose(ended -> {
            Throwable failure = machine.failure();
            return failure == null ? reply : failedFuture(failure);
        });
    }

    /** Ratis's own gRPC. Ratis makes one by its name. */
    static final class Transport implements RpcType {
        @Override
        public String name() {
            return Transport.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            ReplicaStateMachine machine = requireNonNull(parameters.get(MACHINE, ReplicaStateMachine.class));
            return new GrpcFactory(parameters) {
                @Override
                public GrpcServices newRaftServerRpc(RaftServer server) {
                    return super.newRaftServerRpc((RaftServer) Proxy.newProxyInstance(
                            RaftServer.class.getClassLoader(),
                            new Class<?>[] {RaftServer.class},
                            new SyncedReplies(server, machine)));
                }
            };
        }
    }
}
