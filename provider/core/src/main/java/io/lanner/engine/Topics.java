package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.ReaderSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The topics and their subscriptions. */
final class Topics {
    private final Ids ids;
    private final Storage storage;
    private final Discards discards;
    private final Map<Address, Topic> topics = new HashMap<>();
    private final Map<Subscription.Key, Queue> subscriptions = new HashMap<>();

    Topics(Ids ids, Storage storage, Discards discards) {
        this.ids = ids;
        this.storage = storage;
        this.discards = discards;
    }

    Collection<Queue> queues() {
        return subscriptions.values();
    }

    Topic get(Address address) {
        Topic topic = topics.get(address);
        if (topic == null) {
            throw Refusals.notFound(address);
        }
        return topic;
    }

    Topic add(Topic topic) {
        topics.put(topic.address, topic);
        return topic;
    }

    Queue add(Queue queue) {
        Subscription subscription = requireNonNull(queue.subscription);
        subscription.topic().subscribers.add(queue);
        subscriptions.put(subscription.key(), queue);
        return queue;
    }

    CompletableFuture<Void> declare(Address address, Map<String, String> properties) {
        Topic existing = address.isTemporary() ? get(address) : topics.get(address);
        if (existing != null && (properties.isEmpty() || address.isTemporary())) {
            return Futures.done();
        }
        QueueSettings settings = (existing == null ? QueueSettings.DEFAULT : existing.settings).with(properties);
        Topic topic =
                existing != null ? existing : add(new Topic(ids.next(), Address.topic(address.name()), settings, null));
        topic.settings = settings;
        topic.subscribers.forEach(queue -> queue.settings = settings);
        return storage.write(new Change().put(Records.key(topic.id), Records.topic(topic)), () -> {}, () -> {});
    }

    Topic createTemporary(Client owner) {
        return add(
                new Topic(ids.next(), Address.temporary(Address.Kind.TEMPORARY_TOPIC), QueueSettings.DEFAULT, owner));
    }

    void deleteTemporary(Topic topic) {
        topics.remove(topic.address);
    }

    /** Finds or makes the subscription that a reader asks for. What must be stored for that is added to a change. */
    Queue subscribe(ReaderSpec spec, Selector selector, Client client, Change change, List<Queue> replaced) {
        Subscription wanted = describe(spec, selector, client);
        Queue queue = subscriptions.get(wanted.key());
        if (queue != null) {
            Subscription existing = requireNonNull(queue.subscription);
            checkMayJoin(existing, queue.readers, wanted);
            if (existing.takesTheSameAs(wanted)) {
                return queue;
            }
            remove(queue, change);
            replaced.add(queue);
        }
        queue = add(wanted.newQueue(ids.next()));
        if (queue.stored) {
            change.put(Records.key(queue.id), Records.subscription(wanted));
        }
        return queue;
    }

    /** Ends a non-durable subscription with its last reader. */
    void readerClosed(Queue queue) {
        if (queue.subscription != null && !queue.stored && queue.readers == 0) {
            remove(queue, new Change());
            discards.all(queue);
        }
    }

    CompletableFuture<Void> unsubscribe(String name, Client client) {
        Subscription.Key key = new Subscription.Key(true, client.clientId(), name);
        Queue queue = subscriptions.get(key);
        if (queue == null) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, "There is no durable subscription '" + key + "'.");
        }
        if (queue.readers > 0) {
            throw inUse("Close the consumers of subscription '" + key + "' before unsubscribing.");
        }
        Change change = new Change();
        remove(queue, change);
        return write(change, List.of(queue));
    }

    /** Stores a change of subscriptions, and only then drops the messages of those that it ends. */
    CompletableFuture<Void> write(Change change, List<Queue> ended) {
        return storage.write(change, () -> ended.forEach(discards::all), () -> {});
    }

    private Subscription describe(ReaderSpec spec, Selector selector, Client client) {
        Topic topic = get(spec.source());
        boolean durable = spec.kind().isDurable();
        if (topic.owner != null && !topic.owner.equals(client)) {
            throw Refusals.notOwner(topic.address, "subscribe to");
        }
        if (topic.owner != null && durable) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    "A temporary topic cannot have a durable subscription.");
        }
        String name = spec.kind() == ReaderSpec.Kind.PLAIN ? UUID.randomUUID().toString() : spec.subscription();
        Subscription.Key key = new Subscription.Key(durable, client.clientId(), name);
        return new Subscription(topic, key, spec.kind(), selector, spec.noLocal(), durable ? null : client);
    }

    private static void checkMayJoin(Subscription existing, int readers, Subscription wanted) {
        String subscription = "Subscription '" + existing.key() + "'";
        if (existing.kind() != wanted.kind()) {
            String kind = existing.kind() == ReaderSpec.Kind.DURABLE ? "unshared" : "shared";
            throw inUse(subscription + " exists and is " + kind + ". Unsubscribe it, or choose another name.");
        }
        if (readers > 0 && existing.kind() == ReaderSpec.Kind.DURABLE) {
            throw inUse(subscription + " already has a consumer. Close that, or use a shared durable subscription.");
        }
        if (readers > 0 && !existing.takesTheSameAs(wanted)) {
            throw inUse(subscription
                    + " has consumers with another topic or selector. Close them, or choose another name.");
        }
    }

    private void remove(Queue queue, Change change) {
        Subscription subscription = requireNonNull(queue.subscription);
        subscription.topic().subscribers.remove(queue);
        subscriptions.remove(subscription.key());
        change.delete(Records.key(queue.id));
    }

    private static MessageQueueException inUse(String message) {
        return new MessageQueueException(ErrorCode.MQ_ERROR_SHARING_VIOLATION, message);
    }
}
