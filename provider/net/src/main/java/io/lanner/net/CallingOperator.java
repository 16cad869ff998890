package io.lanner.net;

import io.lanner.api.Grant;
import io.lanner.api.ManagerInfo;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.UserInfo;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.admin.PasswordHash;
import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.admin.TopicInfo;
import io.lanner.spi.admin.UserAdmin;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A client's operator's calls. A change is not made again if its answer is lost, as it would then be miscounted. */
record CallingOperator(CallingPort port) implements Admin {
    @Override
    public CompletableFuture<List<QueueStatus>> statuses() {
        return port.repeatable(Operations.STATUSES.with());
    }

    @Override
    public CompletableFuture<QueueStatus> status(String queue) {
        return port.repeatable(Operations.STATUS.with(queue));
    }

    @Override
    public CompletableFuture<List<TopicInfo>> listTopics() {
        return port.repeatable(Operations.LIST_TOPICS.with());
    }

    @Override
    public CompletableFuture<Void> deleteTopic(Address topic) {
        return port.once(Operations.DELETE_TOPIC.with(topic));
    }

    @Override
    public CompletableFuture<Void> deleteSubscription(String name) {
        return port.once(Operations.DELETE_SUBSCRIPTION.with(name));
    }

    @Override
    public CompletableFuture<List<PeerInfo>> listPeers() {
        return port.repeatable(Operations.LIST_PEERS.with());
    }

    @Override
    public CompletableFuture<List<MemberInfo>> listMembers() {
        return port.repeatable(Operations.LIST_MEMBERS.with());
    }

    @Override
    public CompletableFuture<Snapshot> snapshot() {
        return port.once(Operations.SNAPSHOT.with());
    }

    @Override
    public CompletableFuture<Void> declare(Address destination, QueueProperties properties, Declaration how) {
        Call<Void> call = Operations.DECLARE.with(destination, properties, how);
        return how == Declaration.CREATE ? port.once(call) : port.repeatable(call);
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listQueues() {
        return port.repeatable(Operations.LIST_QUEUES.with());
    }

    @Override
    public CompletableFuture<QueueInfo> describe(Address queue) {
        return port.repeatable(Operations.DESCRIBE.with(queue));
    }

    @Override
    public CompletableFuture<Void> deleteQueue(Address queue) {
        return port.once(Operations.DELETE_QUEUE.with(queue));
    }

    @Override
    public CompletableFuture<ManagerInfo> describeManager() {
        return port.repeatable(Operations.DESCRIBE_MANAGER.with());
    }

    @Override
    public CompletableFuture<Void> setQuota(long kb) {
        return port.repeatable(Operations.SET_QUOTA.with(kb));
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listPublic() {
        return port.repeatable(Operations.LIST_PUBLIC.with());
    }

    @Override
    public CompletableFuture<List<OutgoingInfo>> listOutgoing() {
        return port.repeatable(Operations.LIST_OUTGOING.with());
    }

    @Override
    public CompletableFuture<Void> pauseOutgoing(Address destination, boolean paused) {
        return port.repeatable(Operations.PAUSE_OUTGOING.with(destination, paused));
    }

    @Override
    public MessageAdmin messages() {
        return new Messages(port);
    }

    @Override
    public UserAdmin users() {
        return new Users(port);
    }

    private record Users(CallingPort port) implements UserAdmin {
        @Override
        public CompletableFuture<Void> add(String name, PasswordHash password, List<Grant> grants) {
            return port.once(Operations.ADD_USER.with(name, password, grants));
        }

        @Override
        public CompletableFuture<Void> setPassword(String name, PasswordHash password) {
            return port.once(Operations.SET_PASSWORD.with(name, password));
        }

        @Override
        public CompletableFuture<Void> setGrants(String name, List<Grant> grants) {
            return port.once(Operations.SET_GRANTS.with(name, grants));
        }

        @Override
        public CompletableFuture<Void> remove(String name) {
            return port.once(Operations.REMOVE_USER.with(name));
        }

        @Override
        public CompletableFuture<List<UserInfo>> list() {
            return port.repeatable(Operations.LIST_USERS.with());
        }
    }

    private record Messages(CallingPort port) implements MessageAdmin {
        @Override
        public CompletableFuture<Matches> find(String queue, String selector, long afterLookupId, int most) {
            return port.repeatable(Operations.FIND.with(queue, selector, afterLookupId, most));
        }

        @Override
        public CompletableFuture<Optional<Received>> read(String queue, long lookupId) {
            return port.repeatable(Operations.READ.with(queue, lookupId));
        }

        @Override
        public CompletableFuture<Progress> move(String queue, List<Long> lookupIds, String target) {
            return port.once(Operations.MOVE_MESSAGES.with(queue, lookupIds, target));
        }

        @Override
        public CompletableFuture<Progress> replay(String queue, List<Long> lookupIds) {
            return port.once(Operations.REPLAY_MESSAGES.with(queue, lookupIds));
        }

        @Override
        public CompletableFuture<Progress> delete(String queue, List<Long> lookupIds) {
            return port.once(Operations.DELETE_MESSAGES.with(queue, lookupIds));
        }
    }
}
