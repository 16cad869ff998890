package io.lanner.cluster.raft;

import java.util.EnumSet;
import java.util.concurrent.Executor;
import org.apache.ratis.grpc.server.GrpcServices;
import org.apache.ratis.thirdparty.io.grpc.Metadata;
import org.apache.ratis.thirdparty.io.grpc.ServerCall;
import org.apache.ratis.thirdparty.io.grpc.ServerCallExecutorSupplier;
import org.apache.ratis.thirdparty.io.grpc.netty.NettyServerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Has a follower take the leader's entries on the thread that reads them, which saves every batch a wake-up. That call
 * waits only when the leader changes, for up to an election timeout. Others often block, and so keep their pool.
 */
final class InlineAppends implements GrpcServices.Customizer, ServerCallExecutorSupplier {
    @Override
    public NettyServerBuilder customize(NettyServerBuilder server, EnumSet<GrpcServices.Type> services) {
        return server.callExecutor(this);
    }

    @Override
    public <Q, A> @Nullable Executor getExecutor(ServerCall<Q, A> call, Metadata headers) {
        return "appendEntries".equals(call.getMethodDescriptor().getBareMethodName()) ? Runnable::run : null;
    }
}
