package io.lanner.engine.catalog;

import io.lanner.api.ErrorCode;
import io.lanner.api.Names;
import io.lanner.engine.queue.Queue;
import io.lanner.engine.record.SubscriptionRecord;
import io.lanner.selector.Selector;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.ReaderSpec;
import org.jspecify.annotations.Nullable;

/**
 * What makes a queue a topic's subscription.
 *
 * @param subscriber the client that made it, if it is not durable
 */
public record Subscription(
        Topic topic,
        Key key,
        ReaderSpec.Kind kind,
        Selector selector,
        boolean noLocal,
        @Nullable Object subscriber) {
    /**
     * What a subscription is found by. Durable and non-durable ones may have the same name.
     *
     * @param clientId empty for none
     */
    public record Key(boolean durable, String clientId, String name) {
        @Override
        public String toString() {
            return clientId.isEmpty() ? name : clientId + "/" + name;
        }

        private Key normalized() {
            return new Key(durable, Names.appearance(clientId), Names.appearance(name));
        }
    }

    public static Subscription of(Topic topic, SubscriptionRecord record) {
        return new Subscription(
                topic,
                new Key(true, record.clientId(), record.name()),
                record.shared() ? ReaderSpec.Kind.SHARED_DURABLE : ReaderSpec.Kind.DURABLE,
                Selector.parse(record.selector()),
                record.noLocal(),
                null);
    }

    public SubscriptionRecord toRecord() {
        return new SubscriptionRecord(
                topic.id(),
                key.clientId(),
                key.name(),
                kind == ReaderSpec.Kind.SHARED_DURABLE,
                selector.text(),
                noLocal);
    }

    public Queue newQueue(long id) {
        Queue.SubscriptionName name = new Queue.SubscriptionName(topic.address(), key.clientId(), key.name());
        return Queue.ofSubscription(
                id,
                new Address(Address.Kind.TOPIC, topic.address() + ";" + key),
                name,
                topic.settings(),
                key.durable(),
                kind.isNamed() ? null : subscriber);
    }

    /**
     * Refuses a new subscription whose name or client id only looks like another's, since that one would go on collecting
     * messages that nobody reads. Jakarta Messaging compares both exactly, so the two cannot be made one.
     */
    public void checkIsNoTwin() {
        Key normalized = key.normalized();
        Names.flawOf(key.clientId())
                .or(() -> Names.flawOf(key.name()))
                .or(() -> topic.subscriptions().values().stream()
                        .map(Subscription::key)
                        .filter(other -> other.normalized().equals(normalized))
                        .findAny()
                        .map(other -> "The subscription '" + Names.spell(key.toString()) + "' would look the same as '"
                                + Names.spell(other.toString())
                                + "', which exists. Use that spelling, or another name."))
                .ifPresent(refusal -> {
                    throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(refusal);
                });
    }

    public boolean takesTheSameAs(Subscription other) {
        return topic.equals(other.topic) && selector.text().equals(other.selector.text()) && noLocal == other.noLocal;
    }

    boolean excludes(Object publisher, String clientId) {
        return noLocal && (key.durable() ? key.clientId().equals(clientId) : publisher.equals(subscriber));
    }
}
