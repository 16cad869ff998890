package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.FormatName;
import io.lanner.selector.Selector;
import io.lanner.spi.export.Item;
import io.lanner.spi.message.Address;
import io.lanner.spi.session.ReaderSpec;

/** Makes the queues, topics and subscriptions of an import, and finds them again for the items that name them. */
final class ImportedQueues {
    private final ImportedIds ids;
    private final Declared<Address, Queue> queues = new Declared<>("Queue");
    private final Declared<Address, Topic> topics = new Declared<>("Topic");
    private final Declared<Subscription.Key, Queue> subscriptions = new Declared<>("Subscription");
    private final Declared<Long, Queue> deleted = new Declared<>("Deleted queue");
    private final Declared<Long, Queue> numbers = new Declared<>("Queue number");
    private long lastNumber;

    ImportedQueues(ImportedIds ids) {
        this.ids = ids;
        Catalog.systemQueues().forEach(queue -> queues.add(queue.address, queue));
    }

    /** Keeps a number, and all below it, from the queues that come without one. */
    void useNumbersTo(long number) {
        lastNumber = Math.max(lastNumber, number);
    }

    long lastNumber() {
        return lastNumber;
    }

    Topic addTopic(Item.Destination item) {
        QueueSettings settings = new QueueSettings(item.properties());
        Topic topic = new Topic(ids.keep(item.recordId(), 0), item.address(), settings, null);
        topic.unicodeName = item.unicodeName();
        return topics.add(item.address(), topic);
    }

    Queue addQueue(Item.Destination item) {
        Address address = item.address();
        FormatName name = FormatName.parse(address.name());
        if (name.isSystem() || !name.equals(name.asLocalPath())) {
            throw ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.because("'" + address + "' is no path of a local queue.");
        }
        Queue queue = new Queue(ids.keep(item.recordId(), 0), address, new QueueSettings(item.properties()), true);
        queue.number = item.number() != 0 ? item.number() : lastNumber + 1;
        queue.createdMs = item.createdMs();
        queue.modifiedMs = item.modifiedMs();
        queue.provisional = item.provisional();
        queue.unicodeName = item.unicodeName();
        useNumbersTo(queue.number);
        return numbers.add(queue.number, queues.add(address, queue));
    }

    Queue addDeleted(Item.Deleted item) {
        QueueSettings settings = new QueueSettings(item.properties());
        return deleted.add(item.recordId(), new Queue(ids.keep(item.recordId(), 0), item.address(), settings, true));
    }

    Queue addSubscription(Item.Subscription item) {
        Subscription subscription = new Subscription(
                topics.get(item.topic()),
                new Subscription.Key(true, item.clientId(), item.name()),
                item.shared() ? ReaderSpec.Kind.SHARED_DURABLE : ReaderSpec.Kind.DURABLE,
                Selector.parse(item.selector()),
                item.noLocal(),
                null);
        long id = ids.keep(item.recordId(), subscription.topic().id);
        return subscriptions.add(subscription.key(), subscription.newQueue(id));
    }

    Outgoing addOutgoing(Item.Outgoing item) {
        Outgoing outgoing = new Outgoing(ids.keep(item.recordId(), 0), item.destination(), item.machine());
        outgoing.paused = item.paused();
        outgoing.basePriority = item.basePriority();
        queues.add(item.destination(), outgoing.queue);
        return outgoing;
    }

    Queue get(Item.Home home) {
        Queue parent = parentOf(home);
        return home.suffix().isEmpty()
                ? parent
                : parent.child(FormatName.parse("queue;" + home.suffix()).suffix());
    }

    private Queue parentOf(Item.Home home) {
        if (home.deletedId() != 0) {
            return deleted.get(home.deletedId());
        }
        return home.clientId() == null
                ? queues.get(new Address(Address.Kind.QUEUE, home.name()))
                : subscriptions.get(new Subscription.Key(true, home.clientId(), home.name()));
    }
}
