package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The queues, by name. */
final class Catalog {
    private final Log log;
    private final Ids ids;
    private final Discards discards;
    private final Map<Address, Queue> queues = new HashMap<>();

    Catalog(Log log, Ids ids, Discards discards) {
        this.log = log;
        this.ids = ids;
        this.discards = discards;
        add(new Queue(Records.DEAD_LETTERS_ID, Address.DEAD_LETTERS, QueueSettings.DEAD_LETTERS, true));
        add(new Queue(
                Records.TRANSACTIONAL_DEAD_LETTERS_ID,
                Address.TRANSACTIONAL_DEAD_LETTERS,
                QueueSettings.DEAD_LETTERS,
                true));
    }

    Collection<Queue> all() {
        return queues.values();
    }

    Queue add(Queue queue) {
        queues.put(queue.address, queue);
        return queue;
    }

    Queue get(Address address) {
        Queue queue = queues.get(address);
        if (queue == null) {
            throw Refusals.notFound(address);
        }
        return queue;
    }

    Queue getForRead(Address address, Client client) {
        Queue queue = get(address);
        if (queue.owner != null && !queue.owner.equals(client)) {
            throw Refusals.notOwner(address, "read from");
        }
        return queue;
    }

    Queue getForSend(Address address) {
        Queue queue = get(address);
        if (address.isSystem()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    address + " is filled by the queue manager. Applications can receive from it, but not send to it.");
        }
        return queue;
    }

    CompletableFuture<Void> declare(Address address, Map<String, String> properties) {
        Queue queue = queues.get(address);
        if (queue != null && properties.isEmpty()) {
            return Futures.done();
        }
        if (address.kind() != Address.Kind.QUEUE) {
            throw Refusals.notFound(address);
        }
        if (address.isSystem()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION, address + " has no properties to set.");
        }
        QueueSettings settings = (queue == null ? QueueSettings.DEFAULT : queue.settings).with(properties);
        if (queue == null) {
            queue = add(new Queue(ids.next(), Address.queue(address.name()), settings, true));
        } else if (queue.settings.equals(settings)) {
            return Futures.done();
        }
        queue.settings = settings;
        // It can be used at once: the log keeps this record ahead of the queue's messages.
        return log.append(new Change().put(Records.key(queue.id), Records.queue(queue)));
    }

    Queue createTemporary(Client owner) {
        Queue queue =
                new Queue(ids.next(), Address.temporary(Address.Kind.TEMPORARY_QUEUE), QueueSettings.DEFAULT, false);
        queue.owner = owner;
        return add(queue);
    }

    void deleteTemporary(Queue queue) {
        queues.remove(queue.address);
        discards.all(queue);
    }
}
