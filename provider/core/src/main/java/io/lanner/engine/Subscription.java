package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.ErrorCode;
import io.lanner.api.Names;
import io.lanner.selector.Selector;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.ReaderSpec;
import org.jspecify.annotations.Nullable;

/**
 * What makes a queue a topic's subscription.
 *
 * @param subscriber the client that made it, if it is not durable
 */
record Subscription(
        Topic topic,
        Key key,
        ReaderSpec.Kind kind,
        Selector selector,
        boolean noLocal,
        @Nullable Client subscriber) {
    /**
     * What a subscription is found by. Durable and non-durable ones may have the same name.
     *
     * @param clientId empty for none
     */
    record Key(boolean durable, String clientId, String name) {
        @Override
        public String toString() {
            return clientId.isEmpty() ? name : clientId + "/" + name;
        }

        private Key normalized() {
            return new Key(durable, Names.appearance(clientId), Names.appearance(name));
        }
    }

    /**
     * Refuses a new subscription whose name or client id only looks like another's, since that one would go on collecting
     * messages that nobody reads. Jakarta Messaging compares both exactly, so the two cannot be made one.
     */
    void checkIsNoTwin() {
        Key normalized = key.normalized();
        Names.flawOf(key.clientId())
                .or(() -> Names.flawOf(key.name()))
                .or(() -> topic.subscribers.stream()
                        .map(queue -> requireNonNull(queue.subscription).key())
                        .filter(other -> other.normalized().equals(normalized))
                        .findAny()
                        .map(other -> "The subscription '" + Names.spell(key.toString()) + "' would look the same as '"
                                + Names.spell(other.toString())
                                + "', which exists. Use that spelling, or another name."))
                .ifPresent(refusal -> {
                    throw ErrorCode.MQ_ERROR_INVALID_PARAMETER.because(refusal);
                });
    }

    boolean excludes(Client publisher) {
        return noLocal && (key.durable() ? key.clientId().equals(publisher.clientId()) : publisher.equals(subscriber));
    }

    boolean takesTheSameAs(Subscription other) {
        return topic.equals(other.topic) && selector.text().equals(other.selector.text()) && noLocal == other.noLocal;
    }

    Queue newQueue(long id) {
        Queue queue = new Queue(
                id, new Address(Address.Kind.TOPIC, topic.address + ";" + key), topic.settings, key.durable());
        queue.subscription = this;
        return queue;
    }
}
