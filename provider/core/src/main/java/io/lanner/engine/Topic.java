package io.lanner.engine;

import static java.util.Objects.requireNonNull;

import io.lanner.api.Delivery;
import io.lanner.spi.admin.TopicInfo;
import io.lanner.spi.message.Address;
import io.lanner.spi.message.Envelope;
import io.lanner.spi.message.Received;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A distribution list: each message goes to the queues of the subscriptions that want it. */
final class Topic {
    final long id;
    final Address address;

    /** The client whose temporary topic this is. */
    final @Nullable Client owner;

    final Set<Queue> subscribers = new LinkedHashSet<>();

    /** What its subscriptions' queues have. */
    QueueSettings settings;

    /** Whether it is known to have been created since names are folded by Unicode's rule; see {@link NameIndex}. */
    boolean unicodeName;

    Topic(long id, Address address, QueueSettings settings, @Nullable Client owner) {
        this.id = id;
        this.address = address;
        this.settings = settings;
        this.owner = owner;
    }

    /** Returns the queues that get a message. */
    List<Queue> select(Envelope message, Delivery delivery, Client publisher) {
        MessageFields fields = new MessageFields(new Received(message, delivery, 0, 1, false, false, null));
        List<Queue> queues = new ArrayList<>(subscribers.size());
        for (Queue queue : subscribers) {
            Subscription subscription = requireNonNull(queue.subscription);
            if (!subscription.excludes(publisher) && subscription.selector().matches(fields)) {
                queues.add(queue);
            }
        }
        return queues;
    }

    TopicInfo describe() {
        List<TopicInfo.Subscription> subscriptions = subscribers.stream()
                .map(queue -> new TopicInfo.Subscription(
                        queue.address.name(),
                        queue.stored,
                        requireNonNull(queue.subscription).selector().text(),
                        queue.messages,
                        queue.receivers))
                .toList();
        return new TopicInfo(address.name(), settings.properties.withDefaults(), subscriptions);
    }
}
