package io.lanner.engine;

import io.lanner.api.ErrorCode;
import io.lanner.api.MessageQueueException;
import io.lanner.spi.Address;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The queues, by name. */
final class Catalog {
    private final Log log;
    private final Ids ids;
    private final Dispatcher dispatcher;
    private final Map<Address, Queue> queues = new HashMap<>();

    Catalog(Log log, Ids ids, Dispatcher dispatcher) {
        this.log = log;
        this.ids = ids;
        this.dispatcher = dispatcher;
        add(new Queue(Records.DEAD_LETTERS_ID, Address.DEAD_LETTERS, QueueSettings.DEAD_LETTERS, null));
        add(new Queue(
                Records.TRANSACTIONAL_DEAD_LETTERS_ID,
                Address.TRANSACTIONAL_DEAD_LETTERS,
                QueueSettings.DEAD_LETTERS,
                null));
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
            throw notFound(address);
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
            throw notFound(address);
        }
        if (address.isSystem()) {
            throw new MessageQueueException(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION, address + " has no properties to set.");
        }
        QueueSettings settings = (queue == null ? QueueSettings.DEFAULT : queue.settings).with(properties);
        if (queue == null) {
            queue = add(new Queue(ids.next(), Address.queue(address.name()), settings, null));
        } else if (queue.settings.equals(settings)) {
            return Futures.done();
        }
        queue.settings = settings;
        // It can be used at once: the log keeps this record ahead of the queue's messages.
        return log.append(new Change().put(Records.key(queue.id), Records.queue(queue)));
    }

    Queue createTemporary(Address.Kind kind, Client owner) {
        Address address = new Address(kind, "temporary-" + UUID.randomUUID());
        return add(new Queue(ids.next(), address, QueueSettings.DEFAULT, owner));
    }

    void deleteTemporary(Queue queue) {
        queues.remove(queue.address);
        dispatcher.drop(queue);
    }

    private static MessageQueueException notFound(Address address) {
        String remedy = address.kind() == Address.Kind.QUEUE
                ? "Check the name, or create the queue: declare it in lanner.properties, run 'lanner.jar queue create',"
                        + " or add autoCreate=true to the URL."
                : "A temporary destination ends with the connection that created it.";
        return new MessageQueueException(
                ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND, "Queue '" + address + "' does not exist. " + remedy);
    }
}
