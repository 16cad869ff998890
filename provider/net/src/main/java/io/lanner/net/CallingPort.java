package io.lanner.net;

import io.lanner.api.Grant;
import io.lanner.api.ManagerInfo;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.UserInfo;
import io.lanner.spi.Address;
import io.lanner.spi.Declaration;
import io.lanner.spi.Failure;
import io.lanner.spi.Identity;
import io.lanner.spi.OperatorPort;
import io.lanner.spi.PasswordHash;
import io.lanner.spi.PeerPort;
import io.lanner.spi.Port;
import io.lanner.spi.Received;
import io.lanner.spi.Scope;
import io.lanner.spi.Shipment;
import io.lanner.spi.UserPort;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The part of a client's port that keeps no state: each method is one call. */
abstract class CallingPort implements Port {
    /** Makes a call that does no harm if it is made again. */
    abstract <R> CompletableFuture<R> repeatable(Call<R> call);

    /** Makes a call that would not have the same answer or effect a second time. */
    abstract <R> CompletableFuture<R> once(Call<R> call);

    @Override
    public final CompletableFuture<Void> checkSend(Address destination) {
        return repeatable(Operations.CHECK_SEND.with(destination));
    }

    @Override
    public final CompletableFuture<Void> declare(Address destination, QueueProperties properties, Declaration how) {
        Call<Void> call = Operations.DECLARE.with(destination, properties, how);
        return how == Declaration.CREATE ? once(call) : repeatable(call);
    }

    @Override
    public final CompletableFuture<List<QueueInfo>> listQueues() {
        return repeatable(Operations.LIST_QUEUES.with());
    }

    @Override
    public final CompletableFuture<QueueInfo> describe(Address queue) {
        return repeatable(Operations.DESCRIBE.with(queue));
    }

    @Override
    public final CompletableFuture<Void> deleteQueue(Address queue) {
        return once(Operations.DELETE_QUEUE.with(queue));
    }

    @Override
    public final CompletableFuture<Void> reportProblem(String text) {
        return repeatable(Operations.REPORT_PROBLEM.with(text));
    }

    @Override
    public CompletableFuture<Void> reportFailure(Scope scope, Failure failure) {
        return once(Operations.REPORT_FAILURE.with(scope, failure));
    }

    @Override
    public final CompletableFuture<ManagerInfo> describeManager() {
        return repeatable(Operations.DESCRIBE_MANAGER.with());
    }

    @Override
    public final CompletableFuture<Void> setQuota(long kb) {
        return repeatable(Operations.SET_QUOTA.with(kb));
    }

    @Override
    public final CompletableFuture<List<QueueInfo>> listPublic() {
        return repeatable(Operations.LIST_PUBLIC.with());
    }

    @Override
    public final CompletableFuture<List<OutgoingInfo>> listOutgoing() {
        return repeatable(Operations.LIST_OUTGOING.with());
    }

    @Override
    public final CompletableFuture<Void> pauseOutgoing(Address destination, boolean paused) {
        return repeatable(Operations.PAUSE_OUTGOING.with(destination, paused));
    }

    @Override
    public final CompletableFuture<Void> unsubscribe(String name) {
        return once(Operations.UNSUBSCRIBE.with(name));
    }

    @Override
    public final CompletableFuture<Optional<Received>> browse(Address source, String selector, long afterLookupId) {
        return repeatable(Operations.BROWSE.with(source, selector, afterLookupId));
    }

    @Override
    public final UserPort users() {
        return new Users();
    }

    @Override
    public final OperatorPort operator() {
        return new CallingOperator(this);
    }

    @Override
    public final PeerPort peers() {
        return new Peers();
    }

    private final class Users implements UserPort {
        @Override
        public CompletableFuture<Void> add(String name, PasswordHash password, List<Grant> grants) {
            return once(Operations.ADD_USER.with(name, password, grants));
        }

        @Override
        public CompletableFuture<Void> setPassword(String name, PasswordHash password) {
            return once(Operations.SET_PASSWORD.with(name, password));
        }

        @Override
        public CompletableFuture<Void> setGrants(String name, List<Grant> grants) {
            return once(Operations.SET_GRANTS.with(name, grants));
        }

        @Override
        public CompletableFuture<Void> remove(String name) {
            return once(Operations.REMOVE_USER.with(name));
        }

        @Override
        public CompletableFuture<List<UserInfo>> list() {
            return repeatable(Operations.LIST_USERS.with());
        }
    }

    /** Returns what the clock shows that a shipment's times go by. */
    long wallMs() {
        return System.currentTimeMillis();
    }

    private final class Peers implements PeerPort {
        @Override
        public CompletableFuture<Identity> greet(Identity caller) {
            return once(Operations.GREET.with(caller));
        }

        @Override
        public CompletableFuture<List<Shipment.Rejection>> transfer(Shipment shipment) {
            return once(Operations.TRANSFER.with(shipment).sentAt(SendTime.of(shipment, wallMs())));
        }

        @Override
        public CompletableFuture<Void> publish(List<QueueInfo> queues, List<String> deleted) {
            return once(Operations.PUBLISH.with(queues, deleted));
        }
    }
}
