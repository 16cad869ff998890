package io.lanner.engine;

import io.lanner.selector.Selector;
import io.lanner.spi.Address;
import io.lanner.spi.ReaderSpec;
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
