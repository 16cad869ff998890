package io.lanner.net;

import io.lanner.spi.Address;
import io.lanner.spi.MemberInfo;
import io.lanner.spi.OperatorPort;
import io.lanner.spi.PeerInfo;
import io.lanner.spi.QueueStatus;
import io.lanner.spi.Received;
import io.lanner.spi.Snapshot;
import io.lanner.spi.TopicInfo;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A client's operator's calls. A change is not made again if its answer is lost, as it would then be miscounted. */
record CallingOperator(CallingPort port) implements OperatorPort {
    @Override
    public CompletableFuture<List<QueueStatus>> statuses() {
        return port.repeatable(Operations.STATUSES.with());
    }

    @Override
    public CompletableFuture<QueueStatus> status(String queue) {
        return port.repeatable(Operations.STATUS.with(queue));
    }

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
}
