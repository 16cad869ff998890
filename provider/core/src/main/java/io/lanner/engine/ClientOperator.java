package io.lanner.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lanner.api.DeadLetter;
import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.api.ManagerInfo;
import io.lanner.api.MessageQueueException;
import io.lanner.api.OutgoingInfo;
import io.lanner.api.QueueInfo;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.spi.admin.Admin;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.admin.MemberInfo;
import io.lanner.spi.admin.MessageAdmin;
import io.lanner.spi.admin.PeerInfo;
import io.lanner.spi.admin.QueueStatus;
import io.lanner.spi.admin.Snapshot;
import io.lanner.spi.admin.TopicInfo;
import io.lanner.spi.admin.UserAdmin;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Received;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The side of a {@link Client} that an operator uses: it finds the queues that are meant, within the user's rights. */
final class ClientOperator implements Admin, MessageAdmin {
    /** Each may read a message's head, and the guard must not be held for long. */
    private static final int STATUSES_PER_HOLD = 64;

    private final Engine engine;
    private final Client client;
    private final MoveOrder moveOrder = new MoveOrder();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    ClientOperator(Engine engine, Client client) {
        this.engine = engine;
        this.client = client;
    }

    @Override
    public CompletableFuture<List<QueueStatus>> statuses() {
        return answer(engine::queues).thenApply(queues -> {
            List<QueueStatus> statuses = new ArrayList<>();
            for (int from = 0; from < queues.size(); from += STATUSES_PER_HOLD) {
                List<Queue> slice = queues.subList(from, Math.min(queues.size(), from + STATUSES_PER_HOLD));
                statuses.addAll(answer(() -> statusesOf(slice)).join());
            }
            return statuses;
        });
    }

    @Override
    public CompletableFuture<QueueStatus> status(String name) {
        return answer(() -> {
            Queue queue = find(name, client.rights::checkSees);
            QueueStatus status = new Statuses(engine).of(queue);
            queue.vanishIfUnused();
            return status;
        });
    }

    @Override
    public CompletableFuture<Matches> find(String queue, String selector, long afterLookupId, int most) {
        return Client.withSelector(
                selector,
                parsed -> completedFuture(
                        browse(queue).find(afterLookupId, parsed, Math.max(1, Math.min(most, MAX_MESSAGES)))));
    }

    @Override
    public CompletableFuture<Optional<Received>> read(String queue, long lookupId) {
        return Futures.done().thenApply(now -> browse(queue).at(lookupId));
    }

    @Override
    public CompletableFuture<Progress> move(String queue, List<Long> lookupIds, String target) {
        return handle(queue, (handling, source) -> handling.move(lookupIds, target(target)));
    }

    @Override
    public CompletableFuture<Progress> replay(String queue, List<Long> lookupIds) {
        return handle(queue, (handling, source) -> handling.moveEach(lookupIds, message -> origin(message, source)));
    }

    @Override
    public CompletableFuture<Progress> delete(String queue, List<Long> lookupIds) {
        return handle(queue, (handling, source) -> handling.delete(lookupIds));
    }

    @Override
    public CompletableFuture<List<TopicInfo>> listTopics() {
        return answer(() -> engine.topics.all().stream()
                .filter(topic -> topic.owner == null && client.rights.sees(topic.address))
                .map(Topic::describe)
                .toList());
    }

    @Override
    public CompletableFuture<Void> deleteTopic(Address topic) {
        return client.serve(() -> {
            client.rights.check(Right.ADMINISTER, topic);
            return engine.topics.delete(Address.topic(topic.name()));
        });
    }

    @Override
    public CompletableFuture<Void> deleteSubscription(String name) {
        return client.serve(() -> engine.topics.unsubscribe(
                engine.topics.findSubscription(name).filter(queue -> queue.stored), name, client));
    }

    @Override
    public CompletableFuture<List<PeerInfo>> listPeers() {
        return answer(() -> {
            client.rights.checkAdministrator();
            return engine.routes.links().stream().map(Link::describe).toList();
        });
    }

    @Override
    public CompletableFuture<List<MemberInfo>> listMembers() {
        return answer(engine.log::members);
    }

    @Override
    public CompletableFuture<Snapshot> snapshot() {
        return client.serve(() -> {
            client.rights.checkAdministrator();
            return engine.log.snapshot(closed);
        });
    }

    void close() {
        closed.complete(null);
    }

    private List<QueueStatus> statusesOf(List<Queue> queues) {
        Statuses statuses = new Statuses(engine);
        return queues.stream()
                .filter(queue -> !queue.deleted && client.rights.sees(queue))
                .flatMap(queue -> queue.family().stream())
                .map(statuses::of)
                .toList();
    }

    private Browse browse(String queue) {
        return new Browse(engine, client, () -> source(queue, Right.PEEK), Positions::forOperator);
    }

    private CompletableFuture<Progress> handle(
            String name, BiFunction<Handling, Queue, CompletableFuture<Progress>> work) {
        return client.serve(() -> {
            Queue source = source(name, Right.RECEIVE);
            source.vanishIfUnused();
            return work.apply(new Handling(engine, source, moveOrder), source);
        });
    }

    private Queue source(String name, Right needed) {
        Queue queue = find(
                name,
                address -> client.rights.check(engine.catalog.isHere(address) ? needed : Right.ADMINISTER, address));
        if (!queue.stored) {
            // Its messages are for the one connection that it belongs to.
            client.rights.checkAdministrator();
        }
        return queue;
    }

    private Queue target(String name) {
        return find(name, address -> client.rights.check(Right.SEND, address));
    }

    private Queue origin(Content message, Queue source) {
        if (source.isJournal()) {
            client.rights.check(Right.SEND, source.parent.address);
            return source.parent;
        }
        if (message.deadLetter == null) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "It is no dead letter, so it has no queue to go back to. Move it instead.");
        }
        DeadLetter.Origin origin = message.deadLetter.origin();
        Consumer<Address> check = address -> client.rights.check(Right.SEND, address);
        return switch (origin.kind()) {
            case QUEUE -> findQueue(origin.name(), check);
            case TEMPORARY_QUEUE ->
                engine.catalog
                        .find(new Address(Address.Kind.TEMPORARY_QUEUE, origin.name()))
                        .orElseThrow(() -> gone("a temporary queue, which has ended"));
            case DURABLE_SUBSCRIPTION, NON_DURABLE_SUBSCRIPTION -> subscriptionOf(origin, check);
        };
    }

    private Queue subscriptionOf(DeadLetter.Origin origin, Consumer<Address> check) {
        boolean durable = origin.kind() == DeadLetter.Kind.DURABLE_SUBSCRIPTION;
        check.accept(new Address(Address.Kind.TOPIC, origin.name().split(";", 2)[0]));
        List<Queue> found = engine.topics
                .subscriptionsNamed(origin.name())
                .filter(queue -> queue.stored == durable)
                .filter(queue -> origin.clientId().isEmpty()
                        || queue.asOrigin().clientId().equals(origin.clientId()))
                .toList();
        if (found.size() != 1) {
            throw gone(
                    durable
                            ? "the durable subscription '" + origin.name() + "', which "
                                    + (found.isEmpty() ? "no longer exists" : "is the name of several")
                            : "a subscription that was not durable, and has ended");
        }
        return found.get(0);
    }

    private static MessageQueueException gone(String origin) {
        return ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because("It came from " + origin + ". Move or delete it instead.");
    }

    /** Takes the check of the user's rights, which comes first, so that a refused call makes no outgoing queue. */
    private Queue find(String name, Consumer<Address> check) {
        Optional<Queue> subscription = engine.topics.findSubscription(name);
        if (subscription.isPresent()) {
            checkIsNoSubqueueToo(name);
            check.accept(requireNonNull(subscription.get().subscription).topic().address);
            return subscription.get();
        }
        return findQueue(name, check);
    }

    private Queue findQueue(String name, Consumer<Address> check) {
        Address address = Address.of(FormatName.parse(name));
        check.accept(address);
        return engine.catalog.isHere(address)
                ? engine.catalog.get(address)
                : engine.forwarder.get(engine.catalog.remote(address)).queue;
    }

    private void checkIsNoSubqueueToo(String name) {
        String[] parts = name.split(";", 2);
        if (engine.catalog
                .find(Address.queue(parts[0]))
                .filter(queue -> queue.children.containsKey(parts[1]))
                .isPresent()) {
            throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(
                    "'" + name + "' is both a subscription and a subqueue, which is also" + " called .\\private$\\"
                            + name + ". Move the subqueue's messages first.");
        }
    }

    private <T> CompletableFuture<T> answer(Supplier<T> call) {
        return client.serve(() -> completedFuture(call.get()));
    }

    @Override
    public CompletableFuture<Void> declare(Address destination, QueueProperties properties, Declaration how) {
        return client.serve(() -> client.destinations.declare(destination, properties, how));
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listQueues() {
        return client.serve(() -> completedFuture(client.destinations.list()));
    }

    @Override
    public CompletableFuture<QueueInfo> describe(Address queue) {
        return client.serve(() -> client.destinations.describe(queue));
    }

    @Override
    public CompletableFuture<Void> deleteQueue(Address queue) {
        return client.serve(() -> client.destinations.delete(queue));
    }

    @Override
    public CompletableFuture<ManagerInfo> describeManager() {
        return client.serve(() -> completedFuture(engine.catalog.describeManager(client)));
    }

    @Override
    public CompletableFuture<Void> setQuota(long kb) {
        return client.serve(() -> {
            client.rights.checkAdministrator();
            return engine.administration.setQuota(kb);
        });
    }

    @Override
    public CompletableFuture<List<QueueInfo>> listPublic() {
        return client.serve(client.destinations::listPublic);
    }

    @Override
    public CompletableFuture<List<OutgoingInfo>> listOutgoing() {
        return client.serve(() -> completedFuture(client.destinations.listOutgoing()));
    }

    @Override
    public CompletableFuture<Void> pauseOutgoing(Address destination, boolean paused) {
        return client.serve(
                () -> client.sends.onceKnown(destination, () -> client.destinations.pause(destination, paused)));
    }

    @Override
    public UserAdmin users() {
        return new ClientUsers(client, engine.users);
    }

    @Override
    public MessageAdmin messages() {
        return this;
    }
}
