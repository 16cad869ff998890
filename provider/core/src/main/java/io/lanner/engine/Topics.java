package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.api.QueueKind;
import io.lanner.api.QueueProperties;
import io.lanner.api.Right;
import io.lanner.log.Change;
import io.lanner.selector.Selector;
import io.lanner.spi.admin.Declaration;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.ReaderSpec;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The topics and their subscriptions. */
final class Topics {
    private final Engine engine;
    private final NameIndex<Topic> topics = new NameIndex<>();
    private final Map<Subscription.Key, Queue> subscriptions = new HashMap<>();

    Topics(Engine engine) {
        this.engine = engine;
    }

    Collection<Queue> queues() {
        return subscriptions.values();
    }

    Collection<Topic> all() {
        return topics.values();
    }

    /** Finds a subscription by its queue's name. A durable one comes first. */
    Optional<Queue> findSubscription(String name) {
        return subscriptionsNamed(name).max(Comparator.comparing(queue -> queue.stored));
    }

    /** Returns the subscriptions that have a name. They differ in being durable, or in where the client id ends. */
    Stream<Queue> subscriptionsNamed(String name) {
        String[] parts = name.split(";", 2);
        return find(new Address(Address.Kind.TOPIC, parts[0])).stream()
                .flatMap(topic -> topic.subscribers.stream())
                .filter(queue -> parts.length == 2
                        && requireNonNull(queue.subscription).key().toString().equals(parts[1]));
    }

    Optional<Topic> find(Address address) {
        return Optional.ofNullable(topics.get(address));
    }

    Topic get(Address address) {
        Topic topic = topics.get(address);
        if (topic == null) {
            throw Refusals.notFound(address);
        }
        return topic;
    }

    Topic add(Topic topic) {
        topics.put(topic.address, topic, topic.owner == null && !topic.unicodeName);
        return topic;
    }

    Queue add(Queue queue) {
        Subscription subscription = requireNonNull(queue.subscription);
        subscription.topic().subscribers.add(queue);
        subscriptions.put(subscription.key(), queue);
        engine.cameOrWent(queue);
        return queue;
    }

    /** Creates a topic if it is missing, and sets the properties of its subscriptions' queues. */
    void declare(Address address, QueueProperties properties, Declaration how, Change change) {
        Topic existing = address.isTemporary() || how == Declaration.UPDATE ? get(address) : topics.get(address);
        if (existing != null && how == Declaration.CREATE) {
            throw ErrorCode.MQ_ERROR_QUEUE_EXISTS.because("Topic '" + address + "' already exists.");
        }
        QueueProperties before = existing == null ? QueueProperties.NONE : existing.settings.properties;
        if (existing != null && (address.isTemporary() || properties.equals(QueueProperties.NONE))) {
            return;
        }
        QueueProperties changed = before.with(properties.asMap());
        if (changed.kind() != QueueKind.ANY || changed.journal()) {
            throw ErrorCode.MQ_ERROR_PROPERTY_NOTALLOWED.because(
                    "Topic '" + address + "' cannot have a kind or a journal. Those are for queues.");
        }
        topics.checkMayDeclare(address, how);
        engine.administration.checkTargets(properties, null);
        QueueSettings settings = new QueueSettings(changed);
        Topic topic = existing != null ? existing : create(address, settings);
        topic.settings = settings;
        topic.subscribers.forEach(queue -> engine.dispatcher.configure(queue, settings));
        if (existing == null || !changed.equals(before)) {
            change.put(Records.key(topic.id), Records.topic(topic));
        }
    }

    private Topic create(Address address, QueueSettings settings) {
        engine.log.checkRoomToGrow();
        Topic topic = new Topic(engine.ids.next(), Address.topic(address.name()), settings, null);
        topic.unicodeName = true;
        return add(topic);
    }

    Stream<String> warnings() {
        return topics.warnings("topic");
    }

    CompletableFuture<Void> delete(Address address) {
        Topic topic = get(address);
        if (!topic.subscribers.isEmpty()) {
            throw inUse("Topic '" + address + "' has " + topic.subscribers.size()
                    + " subscriptions. Close their consumers and delete them first.");
        }
        topics.remove(topic.address);
        return write(new Change().delete(Records.key(topic.id)), List.of());
    }

    void createTemporary(Address address, Client owner) {
        add(new Topic(engine.ids.next(), address, QueueSettings.DEFAULT, owner));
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
            client.rights.check(Right.RECEIVE, existing.topic().address);
            checkMayJoin(existing, queue.readers.size(), wanted);
            if (existing.takesTheSameAs(wanted)) {
                return queue;
            }
            engine.branches.checkNoneIsPreparedOn(queue);
            remove(queue, change);
            replaced.add(queue);
        } else if (spec.kind().isNamed()) {
            wanted.checkIsNoTwin();
            if (spec.kind().isDurable()) {
                engine.log.checkRoomToGrow();
            }
        }
        queue = add(wanted.newQueue(engine.ids.next()));
        if (queue.stored) {
            change.put(Records.key(queue.id), Records.subscription(wanted));
        }
        return queue;
    }

    /** Ends a non-durable subscription with its last reader. */
    void readerClosed(Queue queue) {
        if (queue.subscription != null && !queue.stored && queue.readers.isEmpty()) {
            remove(queue, new Change());
            Futures.forget(engine.discards.delete(queue));
        }
    }

    CompletableFuture<Void> unsubscribe(String name, Client client) {
        Subscription.Key key = new Subscription.Key(true, client.clientId(), name);
        return unsubscribe(Optional.ofNullable(subscriptions.get(key)), key.toString(), client);
    }

    CompletableFuture<Void> unsubscribe(Optional<Queue> found, String name, Client client) {
        Queue queue = found.orElseThrow(
                () -> ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND.because("There is no durable subscription '" + name + "'."));
        client.rights.check(Right.RECEIVE, requireNonNull(queue.subscription).topic().address);
        if (!queue.readers.isEmpty()) {
            throw inUse("Close the consumers of subscription '" + name + "' before unsubscribing.");
        }
        engine.branches.checkNoneIsPreparedOn(queue);
        Change change = new Change();
        remove(queue, change);
        return write(change, List.of(queue));
    }

    /** Stores a change of subscriptions, and only then drops the messages of those that it ends. */
    CompletableFuture<Void> write(Change change, List<Queue> ended) {
        return engine.storage.write(
                change, () -> ended.forEach(queue -> Futures.forget(engine.discards.delete(queue))), () -> {});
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
        String name =
                spec.kind().isNamed() ? spec.subscription() : UUID.randomUUID().toString();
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
        engine.cameOrWent(queue);
        if (queue.stored) {
            change.put(Records.key(queue.id), Records.deletedQueue(queue));
        }
    }

    private static MessageQueueException inUse(String message) {
        return new MessageQueueException(ErrorCode.MQ_ERROR_SHARING_VIOLATION, message);
    }
}
